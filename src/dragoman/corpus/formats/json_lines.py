"""JSON Lines: {"en": ..., "fr": ...}, or the same under "translation" as Hugging Face datasets have it."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from dragoman.corpus.columns import find_layout, labelled_layout
from dragoman.corpus.formats.delimited import SAMPLE_ROWS
from dragoman.corpus.inputs import Input
from dragoman.corpus.pairs import Pair, one_line
from dragoman.corpus.parts import Entries, Part, Request
from dragoman.corpus.tables import Row
from dragoman.errors import DragomanError

_SURROGATE = re.compile("[\ud800-\udfff]")


def open_json_lines(input: Input, request: Request) -> Part:
    sample = list(islice(_records(input, request), SAMPLE_ROWS))
    if not sample:
        return Part(None, None, lambda: iter(()))
    keys = list(dict.fromkeys(key for _, record in sample for key in record))[:1000]
    rows = [Row(line, [str(record.get(key) or "") for key in keys]) for line, record in sample]
    if request.columns or keys[:1] == ["1"]:
        layout = find_layout(input.name, [Row(0, keys), *rows], request)
    elif labelled := labelled_layout(input.name, [Row(0, keys), *rows], request):
        layout = labelled
    else:
        raise DragomanError(
            f"{input.name} has the keys {', '.join(keys[:10])[:200]}, which do not name two languages. "
            "Name the source and the target with --columns."
        )
    source, target = keys[layout.source], keys[layout.target]

    def read() -> Entries:
        for line, record in _records(input, request):
            place = f"{input.name}, line {line}"
            yield Pair(_text(record, source, place), _text(record, target, place), input.name, line)

    return Part(layout.source_language, layout.target_language, read)


def _records(input: Input, request: Request) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(input.lines(request.encoding, request.hints), 1):
        if line.strip():
            yield number, _record(line, f"{input.name}, line {number}")


def _record(line: str, place: str) -> dict[str, Any]:
    try:
        value = json.loads(line, strict=False)
    except RecursionError:
        raise DragomanError(
            f"{place}: the JSON is nested too deeply. Put the two texts at the top."
        ) from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long")
        raise DragomanError(
            f"{place}: not valid JSON ({cause}). Write one whole object on each line."
        ) from error
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return {str(number): item for number, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        raise DragomanError(f'{place}: expected one object a line, such as {{"en": "Yes", "fr": "Oui"}}.')
    inner = value.get("translation")
    return inner if isinstance(inner, dict) else value


def _text(record: dict[str, Any], key: str, place: str) -> str:
    value = record.get(key)
    if isinstance(value, dict | list):
        raise DragomanError(f"{place}: {key!r} is not text. Name two keys that are with --columns.")
    text = one_line("" if value is None else str(value))
    if not text.isascii() and _SURROGATE.search(text):
        raise DragomanError(f"{place}: {key!r} has half of a \\u surrogate pair. Mend that line.")
    return text
