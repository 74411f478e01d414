import json

import lxml.html
import pytest
from sacrebleu import corpus_bleu, corpus_chrf

import dragoman
from dragoman.formats.pairs import one_line
from dragoman.translation.results import Translation
from tests.browser import browser, page  # noqa: F401
from tests.tiny import PAIRS, tiny_folder

MARKUP = '<script>close()</script> & "<img src=x>"'
SHORT = [(f"Dog number {n} runs.", f"Le chien numéro {n} court vite.") for n in range(20)]
LONG = [
    (f"The red car number {n} is very fast.", f"La voiture rouge numéro {n} est rapide.") for n in range(20)
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    return [
        tiny_folder(folder / name, "bahdanau", seed=seed) for seed, name in enumerate(["one", "two & co"])
    ]


def write_corpus(folder, pairs):
    for side, language in enumerate(["en", "fr"]):
        (folder / f"test.{language}").write_text("".join(f"{pair[side]}\n" for pair in pairs), "utf-8")
    return folder / "test"


@pytest.fixture
def report(models, tmp_path, monkeypatch):
    """Of two stand-ins: the first is right on the short sentences only, the second on the long ones."""
    answers = iter(
        [
            [target for _, target in SHORT] + [f"La voiture {MARKUP}"] * 20,
            ["Le chat noir court vite."] * 20 + [target for _, target in LONG],
        ]
    )
    monkeypatch.setattr(
        dragoman.Translator,
        "translate_detailed",
        lambda *_, **__: [Translation("", one) for one in next(answers)],
    )
    results = dragoman.evaluate(write_corpus(tmp_path, SHORT + LONG), models, report=tmp_path / "report.html")
    return results, tmp_path / "report.html"


def parsed(path):
    return lxml.html.fromstring(path.read_text("utf-8"))


def cells(document, section):
    rows = document.xpath(f"//*[@id='{section}']//tbody/tr")
    return [[" ".join(cell.text_content().split()) for cell in row] for row in rows]


def test_the_scores_are_sacrebleus_on_the_models_own_translations(cli, models, tmp_path):
    sources = [source for source, _ in PAIRS]
    own = [dragoman.Translator.load(model, threads=1).translate_detailed(sources, beam=1) for model in models]
    own = [[one.translation for one in lines] for lines in own]
    references = [
        " ".join([target, *filter(str.isalpha, line.split())])
        for line, (_, target) in zip(own[0], PAIRS, strict=True)
    ]
    corpus = write_corpus(tmp_path, list(zip(sources, references, strict=True)))
    outcome = cli("evaluate", corpus, "-m", models[0], "-m", models[1], "--json", "--beam", 1, "--threads", 1)
    records = [json.loads(line) for line in outcome.out.splitlines()]
    for record, lines in zip(records, own, strict=True):
        assert record["bleu"] == pytest.approx(corpus_bleu(lines, [references]).score)
        assert record["chrf"] == pytest.approx(corpus_chrf(lines, [references]).score)
        assert record["signature"].startswith("nrefs:1|case:mixed")
    assert records[0]["chrf"] != records[1]["chrf"]
    assert ["bleu_p_value" in record for record in records] == [False, True]
    assert "cannot be trusted" in outcome.err


def test_the_report_has_scores_lengths_and_speed(report):
    results, path = report
    document = parsed(path)
    for (name, bleu, chrf, speed), one in zip(cells(document, "scores"), results, strict=True):
        assert name.endswith(one.model)
        assert bleu.startswith("{:.2f} {:.1f} to {:.1f}".format(one.bleu, *one.bleu_interval))
        assert chrf.startswith(f"{one.chrf:.2f}") and speed.startswith(f"{one.sentences_per_second:,.1f}")
    assert f"p = {results[1].bleu_p_value:.3f}" in cells(document, "scores")[1][1]
    assert document.xpath("//*[@class='verdict']/b")[0].text == max(results, key=lambda one: one.bleu).model

    short, long = cells(document, "lengths")
    missed = corpus_bleu(results[1].translations[:20], [[target for _, target in SHORT]]).score
    assert short == ["4", "20", "100.0", f"{missed:.1f}"]
    assert (long[:2], long[3]) == (["8", "20"], "100.0")


def test_the_report_shows_who_wins_where_and_marks_the_wrong_words(report):
    document = parsed(report[1])
    _, first, second = document.find_class("examples")
    assert {one.text[:3] for one in first.find_class("source")} == {"Dog"}
    assert {mark.text for mark in first.iter("mark")} == {"chat noir"}
    assert {mark.text for mark in second.iter("mark")} == {MARKUP}
    assert len(document.xpath("//script")) == 1 and not document.xpath("//img")


@pytest.mark.slow
def test_the_report_works_in_a_browser(report, page):  # noqa: F811
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(report[1].as_uri())
    for button, start in ((1, "Dog"), (2, "The red")):
        page.locator(".filters button").nth(button).click()
        assert {text[: len(start)] for text in page.locator(".source:visible").all_inner_texts()} == {start}
    assert page.locator("mark:visible").last.inner_text() == MARKUP
    assert page.locator(".series circle").count() == 4
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize(("count", "words"), [(1, "The weakest translations"), (8, "have the same BLEU")])
def test_any_number_of_models_on_a_single_pair(cli, models, tmp_path, count, words):
    corpus, path = write_corpus(tmp_path, PAIRS[-1:]), tmp_path / "new" / "report.html"
    outcome = cli("evaluate", corpus, *["-m", models[0]] * count, "--report", path, "--beam", 1)
    assert outcome.out.count(str(models[0])) >= count and "BLEU signature" in outcome.out
    assert len(cells(parsed(path), "scores")) == count and words in parsed(path).text_content()


def test_what_is_left_out_is_told(cli, models, tmp_path):
    entries = [
        'msgid "Thank you."\nmsgstr "Merci."',
        '#, fuzzy\nmsgid "a"\nmsgstr "b"',
        'msgid "c"\nmsgstr ""',
    ]
    (tmp_path / "fr.po").write_text("\n\n".join(entries))
    outcome = cli("evaluate", tmp_path / "fr.po", "-m", models[0], "--report", tmp_path / "report.html")
    note = "Left out 1 fuzzy or awaiting review, 1 untranslated."
    assert note in outcome.err and note in parsed(tmp_path / "report.html").text_content()

    outcome = cli("evaluate", write_corpus(tmp_path, [("a", ""), ("", "b")]), "-m", models[0])
    assert outcome.status == 2 and "no pairs" in outcome.err and "2 with an empty side" in outcome.err


@pytest.mark.parametrize(
    ("name", "message"), [("test.fr", "also an input"), ("report.pdf", "End it in .html"), (".", "a folder")]
)
def test_a_report_that_cannot_be_written_is_refused_before_the_work(cli, models, tmp_path, name, message):
    outcome = cli("evaluate", write_corpus(tmp_path, PAIRS), "-m", models[0], "--report", tmp_path / name)
    assert outcome.status == 2 and message in outcome.err and "Translating" not in outcome.err


@pytest.mark.slow
def test_the_report_is_legible_on_a_phone(report, page):  # noqa: F811
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(report[1].as_uri())
    assert page.evaluate(
        "[...document.querySelectorAll('.scrolls')].every(box => box.scrollWidth <= box.clientWidth)"
    )
    assert min(label.bounding_box()["height"] for label in page.locator(".chart text").all()) >= 11


def test_raw_is_recorded_and_the_translations_are_saved(cli, models, tmp_path):
    corpus, folder = write_corpus(tmp_path, [PAIRS[0], ("Left out.", ""), PAIRS[1]]), tmp_path / "texts"
    more = ["--raw", "--beam", 1, "--save", folder, "--report", tmp_path / "report.html"]
    arguments = "evaluate", corpus, "-m", models[0], "-m", models[1], "--json", *more
    assert [json.loads(line)["raw"] for line in cli(*arguments).out.splitlines()] == [True, True]
    assert "beam 1, raw" in parsed(tmp_path / "report.html").text_content()
    saved = {path.name: path.read_text("utf-8").split("\n")[:-1] for path in folder.iterdir()}
    sources, references = map(list, zip(*PAIRS[:2], strict=True))
    translators = map(dragoman.Translator.load, models)
    own = [list(map(one_line, one.translate(sources, beam=1, raw=True))) for one in translators]
    assert saved == {
        "source.txt": sources,
        "reference.txt": references,
        "1-one.txt": own[0],
        "2-two___co.txt": own[1],
    }
    assert "holds something else" in cli(*arguments).err
