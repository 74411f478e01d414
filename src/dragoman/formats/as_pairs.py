"""Reading any file that holds both languages as a stream of pairs."""

from pkgutil import resolve_name

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.recognition import ZIP, opening_of, recognise
from dragoman.formats.registry import BILINGUAL
from dragoman.formats.tables.rows import BARS, sniff, take_sample

_ANY_BYTES = "mac-roman"  # It has a letter for every byte, so it shows the structure with no guess.


def open_pairs(format: str, input: Input, options: ReadingOptions) -> OpenedCorpus:
    return resolve_name(f"{__package__}.{BILINGUAL[format].pairs}")(input, options)


def format_of_pairs(input: Input, options: ReadingOptions) -> str | None:
    """A format's name, or ZIP, or None for what seems to be one sentence a line."""
    head = input.head()
    found = recognise(str(input.plain_name), head, BILINGUAL, input.open)
    if found and found not in (*BILINGUAL, ZIP):
        raise DragomanError(
            f"{input.name} is a document in {found.upper()}, from which no pairs are read.",
            "Save a spreadsheet as .xlsx or as CSV, and pair a document with its translation first.",
        )
    if found:
        return found
    if opening_of(head).startswith("<?xml"):
        raise DragomanError(f"{input.name} is XML, but neither TMX nor XLIFF.", "Export it as one of those.")
    dialect = sniff(take_sample(input.lines(options.encoding, declared=_ANY_BYTES)), ("\t", BARS))
    return "delimited" if dialect and dialect.share > 0.5 else None
