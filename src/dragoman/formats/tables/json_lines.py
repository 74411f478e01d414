"""JSON Lines or a JSON array of {"en": ..., "fr": ...}, bare or under "translation" as on Hugging Face."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from dragoman.errors import Advice, DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import one_line
from dragoman.formats.tables.columns import SAMPLE_ROWS, find_layout, labelled_layout
from dragoman.formats.tables.labels import MAX_LABELS
from dragoman.formats.tables.rows import Row
from dragoman.text.decoding import MAX_LINE_LENGTH

# Lets a raw tab or line break stand in a string, and reads the NaN that pandas writes as no value.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_ARRAY = re.compile(r"\s*\[\s*[{\[]")
_OPENING = re.compile(r"\s*\[\s*")
_COMMA = re.compile(r"\s*,\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def open_json_lines(input: Input, options: ReadingOptions) -> OpenedCorpus:
    sample = list(islice(_records(input, options), SAMPLE_ROWS))
    if not sample:
        return OpenedCorpus(None, None, lambda: iter(()))
    keys = list(dict.fromkeys(key for _, record in sample for key in record))[:MAX_LABELS]
    rows = [Row(line, [str(record.get(key) or "") for key in keys]) for line, record in sample]
    are_arrays = keys[:1] == ["1"]  # Whose items have numbers for keys, and so no header.
    if options.columns or are_arrays:
        layout = find_layout(input.name, [Row(0, keys), *rows], options)
    elif labelled := labelled_layout(input.name, [Row(0, keys), *rows], options):
        layout = labelled
    else:
        raise DragomanError(
            f"{input.name} has the keys {', '.join(keys[:10])[:200]}, which do not name two languages.",
            Advice("Name the source and the target with {columns}."),
        )

    def read() -> Entries:
        for line, record in _records(input, options):
            place = f"{input.name}, line {line}"
            cells = [str(record.get(key) or "") if layout.language_columns else "" for key in keys]
            for side in (layout.source, layout.target):
                cells[side] = _text(record, keys[side], place)
            yield layout.entry(Row(line, cells), input.name)

    return OpenedCorpus(layout.source_language, layout.target_language, read)


def _records(input: Input, options: ReadingOptions) -> Iterator[tuple[int, dict[str, Any]]]:
    is_array = _ARRAY.match(next(input.text(options.encoding), ""))
    for line, value in (_array_values if is_array else _line_values)(input, options):
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = {str(number): item for number, item in enumerate(value, 1)}
        if not isinstance(value, dict):
            raise DragomanError(
                f'{input.name}, line {line}: expected an object such as {{"en": "Yes", "fr": "Oui"}}.'
            )
        inner = value.get("translation")
        yield line, inner if isinstance(inner, dict) else value


def _line_values(input: Input, options: ReadingOptions) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(input.lines(options.encoding), 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                raise _malformed(input, number, error) from error


def _array_values(input: Input, options: ReadingOptions) -> Iterator[tuple[int, Any]]:
    """The items of one big array, streamed: no more is held than the longest item may need."""
    pieces = input.text(options.encoding)
    text, start, line, gap = "", 0, 1, _OPENING
    while True:
        while len(text) - start < MAX_LINE_LENGTH and (piece := next(pieces, None)) is not None:
            text, start = text[start:] + piece, 0
        if not (found := gap.match(text, start)):
            break
        line += found[0].count("\n")
        try:
            value, start = _DECODER.raw_decode(text, found.end())
        except (ValueError, RecursionError) as error:
            raise _malformed(
                input, line + text.count("\n", found.end(), getattr(error, "pos", 0)), error
            ) from error
        yield line, value
        line += text.count("\n", found.end(), start)
        gap = _COMMA
    if text[start:].strip() != "]":
        raise DragomanError(
            f"{input.name}, line {line}: not valid JSON.", "A comma or the last ] must follow here."
        )


def _malformed(input: Input, line: int, error: Exception) -> DragomanError:
    cause = (
        "nested too deeply"
        if isinstance(error, RecursionError)
        else getattr(error, "msg", "a number is too long")
    )
    return DragomanError(
        f"{input.name}, line {line}: not valid JSON ({cause}).", "Write one whole object on each line."
    )


def _text(record: dict[str, Any], key: str, place: str) -> str:
    value = record.get(key)
    if isinstance(value, dict | list):
        raise DragomanError(
            f"{place}: {key!r} is not text.", Advice("Name two keys that are with {columns}.")
        )
    text = one_line("" if value is None else str(value))
    if not text.isascii() and _SURROGATE.search(text):
        raise DragomanError(f"{place}: {key!r} has half of a \\u surrogate pair.", "Mend that line.")
    return text
