"""`corpus -o` and `pair -o`, onto a new file and onto one that is there."""

import csv
import gzip
import json
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dragoman import DragomanError
from dragoman.corpus.reader import open_corpus
from dragoman.corpus.saving import write_pairs
from dragoman.formats.pairs import Pair, one_line

EN_FR = ("--from", "en", "--to", "fr")
OLD, NEW = ("The tea is hot.", "Le thé est brûlant."), ("Her sister is here.", "Sa sœur est là.")
MEMORY = """<?xml version="1.0" encoding="{}"?>\r
<tmx version="1.4"><header srclang="en-GB"/><body><!-- Checked in May -->\r
<tu changeid="A"><note>Keep</note><tuv xml:lang="en-GB"><seg>The tea is hot.</seg></tuv>\r
<tuv xml:lang="de"><seg>Heiß.</seg></tuv><tuv xml:lang="fr-FR"><seg>Le thé est brûlant.</seg></tuv></tu>\r
</body></tmx>"""
THERE = {
    "plain.tsv": "\t".join(OLD).encode(),
    "turned.csv": f"Français;English;Note\r\n{OLD[1]};{OLD[0]};Checked\r\n".encode("cp1252"),
    "wide.tsv": f"en\tfr\r\n{OLD[0]}\t{OLD[1]}\r\n".encode("utf-16"),
    "rows.tsv": f"source_language\ttarget_language\tsource\ttarget\nfr\ten\t{OLD[1]}\t{OLD[0]}\n".encode(),
    **{f"{one}.tmx": MEMORY.format(one).encode(one) for one in ("utf-8", "utf-16", "iso-8859-1")},
}


def read(path):
    return [pair[:2] for pair in open_corpus(path, "en", "fr")]


def write(path, pairs):
    write_pairs(path, (Pair(*pair, "", 0) for pair in pairs), "en", "fr")


@pytest.fixture(params=["pair", "corpus"])
def save(request, cli, tmp_path):
    """Runs the command on inputs that hold these pairs."""

    def run(pairs, *options, name="input"):
        paths = [tmp_path / f"{name}.{code}.json" for code in ("en", "fr")]
        for side, path in enumerate(paths):
            path.write_text(json.dumps({f"\x9b2J{n}": pair[side] for n, pair in enumerate(pairs)}))
        return cli(request.param, *paths, *EN_FR, *options)

    run.command = request.param
    return run


@pytest.mark.parametrize("name", THERE)
def test_a_file_that_is_there_keeps_every_byte_and_gains_what_it_lacks(save, tmp_path, name):
    (path := tmp_path / name).write_bytes(THERE[name])
    for _ in range(2):
        outcome = save([(OLD[0], "Le thé est chaud."), NEW], "-o", path)
        assert outcome.status == 0 and "another translation of their source: 1" in outcome.err
        assert read(path) == [OLD, NEW]
    before, end, after = re.split(rb"(<\0?/\0?b|\Z)", THERE[name], maxsplit=1)
    assert path.read_bytes().startswith(before) and path.read_bytes().endswith(end + after)


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.tmx"])
def test_a_correction_outlives_the_next_run_and_other_inputs_add_theirs(save, tmp_path, name):
    save([NEW], "-o", path := tmp_path / name)
    path.write_text(path.read_text("utf-8").replace("là", "ici"), "utf-8")
    save([NEW], "-o", path)
    save([OLD], "-o", path, name="other")
    assert read(path) == [(NEW[0], "Sa sœur est ici."), OLD]


def test_an_untouched_corpus_follows_its_inputs_and_a_memory_gathers_each_version(save, tmp_path):
    save([OLD], "-o", path := tmp_path / "out.tsv")
    save([NEW], "-o", path)
    assert read(path) == ([NEW] if save.command == "corpus" else [OLD, NEW])


def test_what_other_inputs_gave_is_not_replaced(save, tmp_path):
    save([OLD], "-o", path := tmp_path / "out.tsv")
    for _ in range(2):
        save([NEW], "-o", path, name="other")
    assert read(path) == [OLD, NEW]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.tsv", b"Call the printer\nPay the rent\n"),
        ("cut.tmx", THERE["utf-8.tmx"][:-40]),
        ("german.tsv", b"en\tde\nYes.\tJa.\n"),
        ("packed.tsv", gzip.compress(THERE["plain.tsv"], mtime=0)),
        ("memory.tsv", THERE["utf-8.tmx"]),
        ("narrow.tsv", "ru\ten\tfr\nЭто очень горячий чай\tIt is hot.\tIl est chaud.\n".encode("cp1251")),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_a_file_that_cannot_be_added_to_is_left_alone(save, tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    outcome = save([NEW], "-o", path)
    assert (outcome.status, path.read_bytes()) == (2, content) and "Cannot add to" in outcome.err


def test_a_file_that_is_saved_during_the_run_is_left_alone(tmp_path):
    def pairs():
        path.write_text("Yes.\tOui.\n")
        yield NEW

    write(path := tmp_path / "out.tsv", [OLD])
    with pytest.raises(DragomanError, match="saved meanwhile"):
        write(path, pairs())
    assert read(path) == [("Yes.", "Oui.")]


CELLS = st.text("=+-@\"',; a", min_size=1, max_size=6).map(
    lambda text: one_line(f"{text}one more word {text}")
)


@pytest.mark.parametrize(("name", "delimiter"), [("out.tsv", "\t"), ("out.csv", ",")])
@example(pairs=[('"=3+3" he said', '"=4+4"'), ('"Yes," he said', '"Oui"')])
@given(pairs=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_no_cell_is_a_formula_and_all_read_back(tmp_path_factory, name, delimiter, pairs):
    write(path := tmp_path_factory.mktemp("cells") / name, pairs)
    text = path.read_text()
    for seen in (text, re.sub(f'(?m)(^|{delimiter}) "', r'\1"', text)):  # As Excel does, and LibreOffice.
        rows = csv.reader(seen.splitlines(keepends=True), delimiter=delimiter)
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert read(path) == pairs


def test_no_escape_code_reaches_the_terminal(save):
    pairs = [("The \x1b[2J tea \x9b31m is hot.", "Le \x1b]0;thé\x07 est chaud."), ("\x9b2J Yes", ""), NEW]
    for options in [[], ["--json"]][: 1 + (save.command == "pair")]:
        outcome = save(pairs, *options, name="\x1b[2J\x9b")
        assert NEW[1] in outcome.out and not re.search("[\x07\x1b\x9b]", outcome.out + outcome.err)
