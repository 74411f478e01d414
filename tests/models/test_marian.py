"""What real OPUS-MT checkpoints are like: their guided head, and the gaps in their lists of pieces."""

import json
import shutil

import numpy as np
import pytest

from dragoman import Translator
from dragoman.engines.engine import Forced
from dragoman.engines.request import Hypothesis
from dragoman.models.config import AlignmentHeads
from dragoman.models.loading import load_model
from dragoman.text.spelling import Alphabet

GUIDED = AlignmentHeads(layer=5, heads=(0,), step="output")


@pytest.fixture
def opus_mt(data, tmp_path):
    """Loads a real tokenizer and config. The weights are read late, and here never."""

    def load(name, card=None, **tokenizer):
        folder = shutil.copytree(data / "opus-mt" / name, tmp_path / "m", copy_function=shutil.copyfile)
        folder.chmod(0o755)
        (folder / "model.safetensors").touch()
        if card:
            (folder / "README.md").write_text(card)
        if tokenizer:
            (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
        return load_model(folder)

    return load


class Echo:
    """An engine that writes what it read."""

    name, has_threads = "echo", False

    def __init__(self, model):
        self.model, self.read = model, []

    def search(self, requests, search):
        self.read += [number for one in requests for number in one.source]
        return [[Hypothesis(one.source[:-1], -1.0, np.full(len(one.source), -1.0))] for one in requests]

    def force(self, sources, targets, states=False):
        return [Forced(np.full(len(ids) + 1, -1.0), None) for ids in targets]


@pytest.mark.parametrize(
    ("name", "options", "is_guided"),
    [
        ("opus-mt-zh-en", {"source_lang": "de", "target_lang": "en"}, True),
        (
            "opus-mt-zh-en",
            {"source_lang": "de", "target_lang": "en", "card": "* model: transformer\n"},
            False,
        ),
        ("opus-mt-zh-en", {"card": "* model: transformer-align\n"}, True),
        ("opus-mt-zh-en", {}, False),
        ("opus-mt-tc-big-fr-en", {}, False),
    ],
)
def test_the_default_head_is_the_guided_one_where_marian_trained_one(opus_mt, name, options, is_guided):
    model = opus_mt(name, **options)
    assert (model.heads == GUIDED, model.chosen_heads) == (is_guided, None)


def test_a_dash_without_an_id_is_respelt_and_a_joiner_survives(opus_mt):
    model = opus_mt("opus-mt-tc-big-fr-en")
    engine = Echo(model)
    translator = Translator(model, model.direction(), engine)
    assert not model.source.has_letter("—")
    dashed, joined = translator.translate_detailed(
        ["Le train — le dernier — est parti.", "Il dit café\u200cnoir et می\u200cخواهم à son voisin."]
    )
    assert model.source.unknown not in engine.read
    assert len(dashed.translation.split()) == 8
    assert "café\u200cnoir" in joined.translation
    assert "می\u200cخواهم" in joined.translation


def test_a_letter_that_has_an_id_only_within_a_word_is_protected_only_outside_it(opus_mt):
    alphabet = Alphabet(opus_mt("opus-mt-zh-en").source, "zh")
    assert list(alphabet.unspellable("我看见蜘蛛。")) == []
    assert list(alphabet.unspellable("我看见蜘。")) == [(3, 4)]
