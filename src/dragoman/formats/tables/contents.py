"""What a column or a cell holds, to judge by its values: sentences, ids, tags, or nothing."""

import re
from collections.abc import Sequence

from dragoman.formats.tables.rows import Row

_ROWS_FOR_EACH_TAG = 20  # A column of sentences has far more different values than one in so many rows.
# Numbers, dates, addresses, keys such as s12 or menu.file.open, and Tatoeba's attribution.
_NOT_PROSE = re.compile(
    r"[\W\d_]*|CC[- ]?(BY|0).*|\w+://\S+|(?=[^\d]*\d)[!-~]+|[a-zA-Z]+([._][a-zA-Z]+)+|true|false",
    re.IGNORECASE,
)
# A spreadsheet shows a failed formula in its user's language: #N/A, #NV, #NAME?, #VALEUR!, #¡DIV/0!.
_FAILED_FORMULA = re.compile(r"#(\w/\w|NV|[¡¿]?[^\W\da-z_]{3,}(/0)?[!?])|Err:\d{3}")
# How pandas and databases export a missing value. "None" and "N/A" are too often real text to be here.
_EXPORTED_BLANKS = frozenset({"nan", "NaN", "<NA>", "NULL", "\\N"})


def column(rows: Sequence[Row], place: int) -> list[str]:
    """The cells that are not empty."""
    return [cell for row in rows if (cell := row.cell(place))]


def is_prose(cells: list[str]) -> bool:
    sentences = [cell for cell in cells if not _NOT_PROSE.fullmatch(cell[:200])]  # Its start tells enough.
    return len(sentences) > len(cells) / 2


def _is_tag(cells: list[str]) -> bool:
    """A few short values over and over, such as a language or a status."""
    repeats = len(cells) >= 3 and len(set(cells)) <= max(1, len(cells) // _ROWS_FOR_EACH_TAG)
    return repeats and all(len(cell.split()) < 3 for cell in cells)


def holds_sentences(cells: list[str]) -> bool:
    return is_prose(cells) and not _is_tag(cells)


def without_blanks(source: str, target: str) -> tuple[str, str]:
    """The two sides, where a program's mark for "no value" has become an empty side."""
    # "NULL" is text where it is copied, or where it is a term with a short translation.
    no_source = source in _EXPORTED_BLANKS and len(target.split()) > 2
    no_target = target in _EXPORTED_BLANKS and target.casefold() != source.casefold()
    return (
        "" if no_source or _FAILED_FORMULA.fullmatch(source) else source,
        "" if no_target or _FAILED_FORMULA.fullmatch(target) else target,
    )
