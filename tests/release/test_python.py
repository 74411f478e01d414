"""The Python names, their parameters, and the attributes of what they return."""

import inspect
from operator import attrgetter

import pytest

import dragoman

LANGUAGES = {"source_language": None, "target_language": None}
# For each function: the required parameters, the optional ones that may be positional, and the keywords.
SIGNATURES = {
    "train": (
        ["corpus", "output"],
        LANGUAGES,
        dict.fromkeys(["arch", "preset", "time", "epochs", "steps", "valid", "init", "config", "settings"])
        | dict.fromkeys(["device", "threads", "columns", "encoding"])
        | {"seed": 1, "progress": True},
    ),
    "evaluate": (
        ["corpus", "models"],
        LANGUAGES,
        dict.fromkeys(["report", "beam", "threads", "columns", "encoding"])
        | {"engine": "auto", "raw": False},
    ),
    "export": (["model", "output"], {}, {}),
    "translate_file": (
        ["translator", "input", "output"],
        {},
        dict.fromkeys(["format", "encoding", "progress"]),
    ),
    "Translator.load": ([], {"model": None} | LANGUAGES, {"engine": "auto", "threads": None}),
    "Translator.translate": (["self", "text"], {}, {}),
    "Translator.translate_detailed": (["self", "texts"], {}, {}),
    "Translator.align": (["self", "pairs"], {}, {"reverse": None, "pretokenized": False}),
    "Translator.explain": (["self", "text"], {"target": None}, {}),
}
OPTIONS = {
    "beam": 2,
    "n_best": 1,
    "length_penalty": 1.0,
    "align": False,
    "raw": True,
    "glossary": None,
    "memory": None,
}


@pytest.fixture(scope="module")
def translator(model):
    return dragoman.Translator.load(model, "en", "fr", engine="native", threads=1)


def missing(names, record):
    return [name for name in names.split() if not hasattr(record, name)]


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_released_call_still_binds(name):
    required, optional, keywords = SIGNATURES[name]
    signature = inspect.signature(attrgetter(name)(dragoman))
    positional = [*required, *optional]
    by_position = signature.bind(*positional).arguments
    assert list(by_position) == positional
    signature.bind(**dict.fromkeys([*positional, *keywords]))
    signature.bind(*required)
    defaults = {key: value for key, value in (optional | keywords).items() if key in signature.parameters}
    assert {key: signature.parameters[key].default for key in defaults} == defaults


def test_the_other_names():
    assert issubclass(dragoman.DragomanError, Exception)
    assert str(dragoman.DragomanError("Mend it.")) == "Mend it."
    assert issubclass(dragoman.TranslationWarning, UserWarning)
    assert isinstance(dragoman.__version__, str)


def test_a_mistake_raises_a_dragoman_error(translator):
    with pytest.raises(dragoman.DragomanError):
        translator.translate("old dog sees", beam=0)


def test_translate(translator):
    assert (translator.source_language, translator.target_language) == ("en", "fr")
    assert translator.engine == "native"
    assert translator.translate("old dog sees", **OPTIONS) == "voit chien vieux"
    assert translator.translate(["old dog sees"], **OPTIONS) == ["voit chien vieux"]


def test_translate_detailed(translator):
    result = next(translator.translate_detailed(["old dog sees"], **OPTIONS | {"n_best": 2, "align": True}))
    assert (result.source, result.translation) == ("old dog sees", "voit chien vieux")
    assert not missing("score warnings from_memory remembered", result)
    assert not missing("translation score warnings", result.alternatives[0])
    assert not missing("source target weight", result.alignment[0])
    assert result.to_json()["translation"] == result.translation


def test_warnings(translator):
    unreadable = "старая собака видит"
    [result] = translator.translate_detailed([unreadable])
    assert not missing("kind message source", result.warnings[0])
    with pytest.warns(dragoman.TranslationWarning):
        translator.translate(unreadable)


def test_translate_file(translator, tmp_path):
    (tmp_path / "in.txt").write_text("old dog sees\n")
    counts = []
    warnings = dragoman.translate_file(
        translator,
        tmp_path / "in.txt",
        tmp_path / "out.txt",
        format="lines",
        encoding="utf-8",
        progress=lambda done, total: counts.append((done, total)),
        beam=2,
        length_penalty=1.0,
        raw=True,
        glossary=None,
        memory=None,
    )
    assert (warnings, counts[-1]) == ([], (1, 1))
    assert (tmp_path / "out.txt").read_text() == "voit chien vieux\n"


def test_align(translator):
    result = next(translator.align([("old dog sees", "voit chien vieux")], pretokenized=True))
    assert list(result.source_words) == ["old", "dog", "sees"]
    assert list(result.target_words) == ["voit", "chien", "vieux"]
    assert result.pharaoh() == " ".join(f"{source}-{target}" for source, target in result.pairs)
    assert not missing("source target weight", result.links[0])
    assert "links" in result.to_json()


def test_explain(translator, tmp_path):
    explanation = translator.explain("old dog sees", "voit chien")
    assert (explanation.source, explanation.translation) == ("old dog sees", "voit chien")
    assert list(explanation.notes) == explanation.to_json()["notes"]
    explanation.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == explanation.to_html()
    assert "chien" in str(explanation)
    assert "chien" in explanation._repr_html_()


def test_evaluate(model, corpus, tmp_path):
    [result] = dragoman.evaluate(corpus, [model], raw=True, report=tmp_path / "report.html")
    names = "model bleu chrf signature chrf_signature bleu_interval chrf_interval bleu_p_value chrf_p_value"
    assert not missing(f"{names} sentences sentences_per_second engine beam", result)
    assert result.translations == ["voit chien vieux", "chat rouge voit"]
    assert "chat rouge voit" in (tmp_path / "report.html").read_text(encoding="utf-8")
