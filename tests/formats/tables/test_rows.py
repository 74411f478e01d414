import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import DragomanError
from dragoman.formats.tables.rows import Dialect, read_rows, sniff
from tests.corpus.forms import table


def read_table(lines, name):
    return read_rows(lines, name, sniff(lines) or Dialect("\t", 1, 1.0))


def cells(text):
    return [row.cells for row in read_table(text.replace("\r\n", "\n").removesuffix("\n").split("\n"), "f")]


def test_rows_know_their_first_line():
    rows = read_table(['"a', 'b";c', "", "d;"], "f")
    assert list(rows) == [(1, ["a\nb", "c"]), (3, [""]), (4, ["d", ""])]


def test_one_column():
    assert cells("one\ntwo words\n") == [["one"], ["two words"]]


def test_semicolons_in_every_sentence_are_not_the_delimiter():
    assert cells("en,fr\n" + "He pays; and,Il paie; et\n" * 8)[1] == ["He pays; and", "Il paie; et"]


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_commas_in_every_sentence_are_not_the_delimiter(delimiter):
    assert cells(f"Title\nYes, sir{delimiter}Oui\n" + f"No, sir{delimiter}Non\n" * 8)[1] == [
        "Yes, sir",
        "Oui",
    ]


def test_two_stray_quotes_do_not_swallow_the_rows_between():
    assert cells('a\t"b\nc\td\ne\tf"\n') == [["a", '"b'], ["c", "d"], ["e", 'f"']]
    assert cells('"a\tb"\nc\td\n') == [['"a', 'b"'], ["c", "d"]]


def test_a_stray_quote_among_quoted_cells():
    assert cells('"a ""b"""\tc\n"d\te\n"f\ng"\th\n') == [['a "b"', "c"], ['"d', "e"], ["f\ng", "h"]]


def test_a_csv_cell_that_is_never_closed():
    with pytest.raises(DragomanError, match="f, line 2: a quoted cell is not closed"):
        cells('a,b\n"c, d,e\nf,g\nh,i\n')


@given(
    st.sampled_from(",;\t"), st.lists(st.tuples(*[st.text('ab ,;"\n', max_size=6).map("x{}x".format)] * 2))
)
def test_what_a_spreadsheet_writes_reads_back(delimiter, rows):
    rows = [("head", "er")] * (len(rows) + 3) + rows
    assert cells(table(rows, delimiter)) == [list(row) for row in rows]
