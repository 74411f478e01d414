import json

import pytest

import dragoman
from tests.documents.fakes import Shouting
from tests.translation.scripted import scripted, seen


@pytest.fixture
def folder(tmp_path):
    files = {
        "a.txt": "The cat is here.\n",
        "deep/b.md": "We wait. The **cat** is here.\n",
        "deep/en.json": '{"a": "The dog"}',
        "logo.png": "not text",
        "package.json": '{"name": "shop"}',
        "main.ts": "let a = 1;",
        ".git/c.txt": "Hidden.",
    }
    for name, text in files.items():
        (tmp_path / "en" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "en" / name).write_text(text)
    return tmp_path / "en"


def run(folder, translator=None, **options):
    report = dragoman.translate_folder(translator or Shouting(), folder, folder / "fr", **options)
    return report, [path.name for path in report.translated]


def test_the_tree_is_kept_and_the_rest_is_skipped(folder):
    steps = []
    report, names = run(folder, progress=lambda *step: steps.append(step))
    assert names == ["a.txt", "b.md", "en.json"]
    assert (folder / "fr/deep/b.md").read_text() == "WE WAIT. THE **CAT** IS HERE.\n"
    assert sorted(path.name for path in report.skipped) == ["logo.png", "main.ts", "package.json"]
    assert steps == sorted(steps)
    assert steps[-1][0] == steps[-1][1] > 0


def test_a_sentence_is_translated_once_in_all_the_files(folder, monkeypatch):
    monkeypatch.setattr("dragoman.documents.folder.run._BATCH_PASSAGES", 1)
    (folder / "z.txt").write_text("The door is red. The cat is here.\nWe wait.\n")
    run(folder, translator := scripted())
    assert seen(translator).count("We wait.") == 1
    assert seen(translator).count("The cat is here.") == 1


def test_a_second_run_does_only_what_changed(folder):
    run(folder)
    assert run(folder)[1] == []
    (folder / "a.txt").write_text("New.\n")
    (folder / "deep/en.json").write_text('{"a": "The fox"}')
    report, names = run(folder)
    assert (names, len(report.unchanged)) == (["a.txt", "en.json"], 1)
    assert (folder / "fr/deep/en.json").read_text() == '{"a": "THE FOX"}'
    (folder / "fr/a.txt").unlink()
    assert run(folder)[1] == ["a.txt"]
    assert len(run(folder, beam=7)[1]) == 3


def test_a_persons_work_is_never_overwritten(folder):
    (folder / "fr/deep").mkdir(parents=True)
    (folder / "fr/deep/b.md").write_text("Older than Dragoman.")
    run(folder)
    (folder / "fr/a.txt").write_text("Mine.")
    (folder / "fr/deep/en.json").write_text('{"a": "Le toutou"}')
    for word in ("one", "two"):
        (folder / "a.txt").write_text(word)
        (folder / "deep/en.json").write_text(json.dumps({"a": "The dog", word: word}))
        report, _ = run(folder)
    assert (folder / "fr/a.txt").read_text() == "Mine."
    assert (folder / "fr/deep/b.md").read_text() == "Older than Dragoman."
    assert json.loads((folder / "fr/deep/en.json").read_text()) == {"a": "Le toutou", "two": "TWO"}
    assert "edited" in report.skipped[folder / "deep/b.md"]
    assert "Stale" in report.stale[folder / "a.txt"][0]


def test_a_file_that_is_saved_during_the_run_is_kept(folder):
    def save(done, total):
        (folder / "fr").mkdir(exist_ok=True)
        (folder / "fr/a.txt").write_text("Mine.")

    assert "a.txt" not in run(folder, progress=save)[1]
    assert (folder / "fr/a.txt").read_text() == "Mine."


def test_bad_files_do_not_stop_the_rest_and_the_status_tells(cli, folder, tmp_path):
    (folder / "0.docx").write_bytes(b"PK\x03\x04 cut short")
    (folder / "1.json").write_text('{"a": ')
    (folder / "2.txt").symlink_to(folder / "gone")
    outcome = cli("translate", "-m", "starter", "-i", folder, "-o", tmp_path / "fr")
    assert outcome.status == 1
    assert "error: Cannot translate" in outcome.err
    assert "Translated 3 files." in outcome.err
    assert "Failed: 3" in outcome.err
    assert sorted(path.name for path in (tmp_path / "fr").glob("[!.]*")) == ["a.txt", "deep"]


@pytest.mark.parametrize(
    ("output", "cause"), [(".", "also the input"), ("a.txt", "is not"), (None, "with -o")]
)
def test_the_output_must_be_another_folder(cli, folder, output, cause):
    outcome = cli("translate", "-i", folder, *(["-o", folder / output] if output else []))
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_a_text_that_the_translator_refuses_fails_only_its_own_file(folder):
    class Refusing(Shouting):
        def word(self, word):
            if word == "wait":
                raise dragoman.DragomanError("It is too long.")
            return word

    report, names = run(folder, Refusing())
    assert (names, list(report.failed)) == (["a.txt", "en.json"], [folder / "deep/b.md"])


def test_an_input_is_safe_where_the_output_holds_it(folder):
    (folder / "en/deep").mkdir(parents=True)
    (folder / "en/deep/en.json").write_text('{"b": "More"}')
    report = dragoman.translate_folder(Shouting(), folder, folder.parent)
    assert list(report.failed) == [folder / "en/deep/en.json"]
    assert (folder / "deep/en.json").read_text() == '{"a": "The dog"}'


@pytest.mark.parametrize(("text", "cause"), [("[", "damaged"), ('{"format_version": 3}', "later Dragoman")])
def test_a_ledger_that_cannot_be_read_is_refused(folder, text, cause):
    run(folder)
    (folder / "fr/.dragoman-folder.json").write_text(text)
    with pytest.raises(dragoman.DragomanError, match=cause):
        run(folder)
