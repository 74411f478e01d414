import pytest

import dragoman
from tests.documents.fakes import Shouting


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    """Translate a file into capitals, after saving `text` in it. `run.seen` is what the model was given."""

    def translate(source, output, text=None, language="fr", **options):
        if text is not None:
            source.write_text(text)
        translator = Shouting(target_language=language)
        translate.seen = translator.seen
        return dragoman.translate_file(translator, source, output, **options)

    return translate
