"""A translated document follows its source, or is left alone."""

import json
import os
import stat
from pathlib import Path

import pytest

import dragoman
from dragoman.formats.update import digest, digest_of_file
from tests.documents.updating.accidents import accident
from tests.documents.updating.sources import SOURCES, edit, text_in

EN, FR = Path("a.md"), Path("a.fr.md")
PAGE = "# The cat\n\nIt is here.\nIt sleeps.\n\nThe dog waits.\n"


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_an_edit_is_kept_and_only_what_changed_is_redone(run):
    run(EN, FR, PAGE)
    edit(FR, "IT IS HERE.\nIT SLEEPS.", "Il dort ici.\n\nA note of my own.")
    assert (run(EN, FR), run.seen) == ([], [])
    assert (run(EN, FR, PAGE.replace("dog", "fox") + "\nThe end.\n"), run.seen) == (
        [],
        ["The fox waits.", "The end."],
    )
    assert FR.read_text() == "# THE CAT\n\nIl dort ici.\n\nA note of my own.\n\nTHE FOX WAITS.\n\nTHE END.\n"
    assert names() == ["a.fr.md", "a.md"]


def test_wrapping_a_source_anew_or_converting_line_ends_changes_nothing(run):
    run(EN, FR, PAGE)
    edit(FR, "IT SLEEPS.", "Il dort.")
    FR.write_bytes(before := FR.read_bytes().replace(b"\n", b"\r\n"))
    assert (run(EN, FR, PAGE.replace("here.\n", "here. ")), run.seen, FR.read_bytes()) == ([], [], before)


def test_a_stale_paragraph_stays_with_its_source_beside_a_new_one(run):
    run(EN, FR, "First.\n\nReturn the documents to Paris in 30 days.\n")
    edit(
        FR,
        "RETURN THE DOCUMENTS TO PARIS IN 30 DAYS.",
        own := "Renvoyez les documents à Paris sous 30 jours.",
    )
    (stale,) = run(EN, FR, "First.\n\nWe wait.\n\nReturn the documents to Paris in 7 days.\n\nGo.\n")
    assert FR.read_text() == f"FIRST.\n\nWE WAIT.\n\n{own}\n\nGO.\n"
    assert stale.startswith("a.fr.md, line 5: Stale.")


def test_a_review_file_keeps_the_reviewers_work(run):
    run(EN, review := Path("a.xlf"), PAGE)
    edit(review, "THE DOG WAITS.", "Le chien attend.")
    assert (run(EN, review, "New.\n\n" + PAGE), run.seen) == ([], ["New."])
    dragoman.apply_review(EN, review, FR)
    assert FR.read_text() == "NEW.\n\n# THE CAT\n\nIT IS HERE.\nIT SLEEPS.\n\nLe chien attend.\n"


def test_with_no_record_a_document_is_a_persons_until_it_is_confirmed(run):
    FR.write_text(own := "# Le chat\n\nIl dort ici.\n\nLe chien attend.\n")
    with pytest.raises(dragoman.DragomanError, match=r"counts as a person's work.*confirm=True.*force=True"):
        run(EN, FR, PAGE)
    assert (run(EN, FR, confirm=True), FR.read_text()) == ([], own)
    assert "line 5: Stale" in run(EN, FR, PAGE.replace("dog", "fox") + "\nThe end.\n")[0]
    assert FR.read_text() == own + "\nTHE END.\n"


def test_with_no_record_what_the_machine_writes_anyway_is_its_own(run):
    FR.write_text(PAGE.upper())
    assert run(EN, FR, PAGE) == run(EN, FR, "New.\n") == []
    assert FR.read_text() == "NEW.\n"


def test_what_cannot_be_merged_is_refused_and_force_keeps_a_copy(run):
    source, output = Path("a.docx"), Path("b.docx")
    for text in ("The cat.", "The dog."):
        source.write_bytes(SOURCES["a.docx"]({"k1": text}))
        assert run(source, output) == []
    edit(output, "THE DOG.", "Mine.")
    assert run(source, output) == []
    source.write_bytes(SOURCES["a.docx"]({"k1": "The fox."}))
    with pytest.raises(dragoman.DragomanError, match="stale: it was edited"):
        run(source, output)
    assert "Mine." in text_in(output)
    assert run(source, output, force=True) == run(source, output, force=True) == []
    assert ("THE FOX." in text_in(output), "Mine." in text_in(Path("b.docx.~1~"))) == (True, True)
    assert names() == ["a.docx", "b.docx", "b.docx.~1~"]


def test_lines_replace_only_dragomans_own_file(cli):
    for _ in range(2):
        assert cli("translate", "-m", "starter", "Thank you.", "-o", "out.txt").status == 0
    Path("out.txt").write_text("Mine.\n")
    assert "--force replaces it" in cli("translate", "-m", "starter", "Thank you.", "-o", "out.txt").err
    assert cli("translate", "-m", "starter", "Thank you.", "-o", "out.txt", "--force").status == 0
    assert [Path(name).read_text() for name in ("out.txt", "out.txt.~1~")] == ["Merci.\n", "Mine.\n"]


def test_a_check_needs_no_model_and_fails_until_the_output_is_up_to_date(cli, run, monkeypatch):
    monkeypatch.setattr(dragoman.Translator, "load", None)
    EN.write_text(PAGE)
    command = ("translate", "-i", EN, "-o", FR, "--check")
    assert (cli(*command).status, cli(*command).out, names()) == (1, "a.fr.md: Missing.\n", ["a.md"])
    run(EN, FR)
    assert (cli(*command).status, cli(*command).out) == (0, "")
    edit(EN, "dog", "fox")
    assert (cli(*command).status, cli(*command).out) == (1, "a.fr.md, line 6: Out of date.\n")


@pytest.mark.parametrize("reason", ["an empty record", "no cache"])
def test_a_documents_record_may_lie_beside_it(run, monkeypatch, reason):
    EN.write_text(PAGE)
    if reason == "no cache":
        monkeypatch.setenv("DRAGOMAN_CACHE", str(EN / "cache"))
    else:
        run(EN, FR)
        Path(".a.fr.md.dragoman").touch()
    run(EN, FR)
    monkeypatch.setenv("DRAGOMAN_CACHE", "elsewhere")
    assert (run(EN, FR, "New.\n"), FR.read_text()) == ([], "NEW.\n")


@pytest.mark.parametrize("name", ["a.md", "a.json"])
@pytest.mark.parametrize("kind", ["kill", "full disk"])
def test_an_accident_at_any_point_leaves_the_machines_text_its_own(run, name, kind):
    source, output = Path(name), Path("fr", name)
    for after in range(99):
        run(source, output, SOURCES[name]({"k1": "Old."}).decode())
        with accident(kind, after) as happened:
            run(source, output, SOURCES[name]({"k1": "Next."}).decode())
        assert run(source, output, SOURCES[name]({"k1": "New."}).decode()) == []
        assert "NEW." in output.read_text()
        assert set(names("fr")) <= {name, f".{name}.dragoman"}
        if not happened:
            break
    assert 1 < after < 20


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_an_output_is_as_private_as_its_source(run, cli, mode):
    Path("en").mkdir()
    (source := Path("en/a.txt")).write_text("Thank you.\n")
    source.chmod(mode)
    umask = os.umask(0o022)
    try:
        run(source, Path("out/a.txt"))
        run(source, Path("out/a.xlf"))
        dragoman.apply_review(source, "out/a.xlf", "out/reviewed.txt")
        cli("translate", "-m", "starter", "-i", source, "--json", "-o", "out/lines.txt")
        cli("translate", "-m", "starter", "-i", "en", "-o", "out/fr")
        Path("fr.txt").write_text("Merci.\n")
        cli("pair", source, "fr.txt", "--from", "en", "--to", "fr", "-m", "none", "-o", "out/a.tmx")
        cli("corpus", "out/a.tmx", "-o", "out/a.tsv")
    finally:
        os.umask(umask)
    written = [*Path("out").rglob("*a.*"), Path("out/reviewed.txt"), Path("out/lines.txt")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in written] == [mode] * 8


def test_a_record_is_read_through_a_merge_conflict_and_refused_if_damaged_or_later(run):
    source, output, record = Path("en.json"), Path("fr.json"), Path(".fr.json.dragoman")
    run(source, output, '{"a": "One", "b": "Two"}')
    head, first, second = record.read_text().splitlines()
    record.write_text(f"<<<<<<< ours\n{head}\n{first}\n=======\n{head}\n{second}\n>>>>>>> theirs\n")
    assert (run(source, output, '{"a": "Three", "b": "Four"}'), run.seen) == ([], ["Three", "Four"])
    for text, cause in (("[", "damaged"), (json.dumps({"format_version": 2}), "later Dragoman")):
        record.write_text(text)
        with pytest.raises(dragoman.DragomanError, match=cause):
            run(source, output)


def test_a_file_has_the_digest_of_its_content(monkeypatch):
    monkeypatch.setattr("dragoman.formats.update._BLOCK", 2)
    EN.write_bytes(data := b"a\r\nb\r\r\r\n\r")
    with EN.open("rb") as file:
        assert digest_of_file(file) == digest(data)


@pytest.mark.skipif(os.name != "posix", reason="needs such names, and links")
def test_escape_codes_never_reach_the_terminal_and_a_looping_link_gets_a_message(cli, run):
    run(source := Path("\x1b[2Jen.json"), output := Path("\x1b[2Jfr.json"), '{"\\u001b[31m": "One"}')
    edit(output, "ONE", "Un")
    edit(source, "One", "Two")
    for options in (["--check"], ["-m", "starter"]):
        outcome = cli("translate", "-i", source, "-o", output, *options)
        assert r"\x1b[2Jfr.json, \x1b[31m: Stale" in outcome.out + outcome.err
        assert "\x1b" not in outcome.out + outcome.err
    Path("loop").symlink_to("loop")
    for paths in (["-i", "loop"], ["-i", source, "-o", "loop"], ["-i", ".", "-o", "loop/fr"]):
        outcome = cli("translate", "-m", "starter", *paths)
        assert (outcome.status, "leads round in a circle" in outcome.err) == (2, True)
    assert "leads round in a circle" in cli("corpus", "loop").err


@pytest.mark.parametrize("name", ["a.md", "a.json", "a.docx"])
def test_what_is_stale_in_a_review_is_stale_in_the_output_until_the_reviewer_confirms_it(run, name):
    source, review, output = Path(name), Path("a.xlf"), Path("fr", name)
    for text in ("In 30 days.", "In 7 days."):
        source.write_bytes(SOURCES[name]({"k1": text}))
        run(source, review)
        review.write_text(review.read_text().replace("IN 30 DAYS.", "Mine."))
        dragoman.apply_review(source, review, output)
    assert "stale" in run(source, output, check=True)[0].lower()
    edit(review, "needs-review-translation", "translated")
    assert dragoman.apply_review(source, review, output) == run(source, output, check=True) == []
    assert "Mine." in text_in(output)


def test_an_office_file_is_stale_through_any_edit_until_it_is_confirmed(run):
    source, output = Path("a.docx"), Path("b.docx")
    source.write_bytes(SOURCES["a.docx"]({"k1": "The cat.", "k2": "In 30 days."}))
    run(source, output)
    source.write_bytes(SOURCES["a.docx"]({"k1": "The cat.", "k2": "In 7 days."}))
    for old, new in (("THE CAT.", "Le chat."), ("Le chat.", "Le minou.")):
        edit(output, old, new)
        with pytest.raises(dragoman.DragomanError, match=r"is stale.*confirm=True"):
            run(source, output)
    assert run(source, output, confirm=True) == run(source, output, check=True) == []


LIST = "# Pets\n\n- The dog\n- The cat\n- The blue fish\n\nThe end.\n"


@pytest.mark.parametrize("runs_between", [False, True])
def test_a_text_that_a_person_has_moved_stays_there_and_follows_its_source(run, runs_between):
    run(EN, FR, LIST)
    FR.write_text(moved := "# PETS\n\n- THE BLUE FISH\n- THE DOG\n- THE CAT\n\nTHE END.\n")
    if runs_between:
        assert (run(EN, FR), FR.read_text()) == ([], moved)
    assert run(EN, FR, LIST.replace("blue", "red")) == []
    assert FR.read_text() == moved.replace("BLUE", "RED")
    edit(FR, "THE RED FISH", "Le poisson rouge")
    (stale,) = run(EN, FR, "Hello.\n\n" + LIST)
    assert stale.startswith("a.fr.md, line 5: Stale.")
    assert FR.read_text() == "HELLO.\n\n" + moved.replace("THE BLUE FISH", "Le poisson rouge")


def test_a_new_paragraph_goes_into_the_section_that_a_person_has_moved(run):
    run(EN, FR, page := "# A cat\n\nIt sleeps.\n\nIt eats.\n\n# A dog\n\nIt waits.\n")
    FR.write_text("# A DOG\n\nIT WAITS.\n\n# A CAT\n\nIT SLEEPS.\n\nIT EATS.\n")
    assert run(EN, FR, page + "\nIt runs.\n") == run(EN, FR, page + "\nIt barks.\n") == []
    assert FR.read_text() == "# A DOG\n\nIT WAITS.\n\nIT BARKS.\n\n# A CAT\n\nIT SLEEPS.\n\nIT EATS.\n"


@pytest.mark.parametrize("runs_between", [False, True])
@pytest.mark.parametrize("last", ["The sea is green.\n", ""])
def test_a_paragraph_that_is_moved_and_edited_is_stale_once_its_source_changes(run, last, runs_between):
    run(EN, FR, "The dog.\n\nThe cat.\n\nThe sea is blue.\n")
    FR.write_text("La mer est bleue.\n\nTHE DOG.\n\nTHE CAT.\n")
    if runs_between:
        assert run(EN, FR) == []
    run(EN, FR, f"The dog.\n\nThe cat.\n\n{last}")
    (stale,) = run(EN, FR, check=True)
    assert stale.startswith("a.fr.md, line 1: Stale.")
    edit(FR, "La mer est bleue.\n\n", "")
    assert run(EN, FR) == run(EN, FR, check=True) == []
