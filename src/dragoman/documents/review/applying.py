"""Putting a reviewer's translations into the original document. No model is needed."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dragoman.documents.document import Document, Original
from dragoman.documents.formats.registry import FORMATS, MAX_BYTES, detect_format, read_document
from dragoman.documents.formats.xliff.codes import Element
from dragoman.documents.output_name import check_output_name
from dragoman.documents.provenance import shown
from dragoman.documents.reading import read_file, with_existing
from dragoman.documents.review.codes import BrokenCode, Coded, checksum, signature
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, check_output_file, write_atomically
from dragoman.text.languages import is_well_formed, normalize
from dragoman.text.marks import has_letters
from dragoman.text.xml import local_name, parse_xml

log = logging.getLogger(__name__)

_CONFIRMED = ("translated", "final", "signed-off")
_MOST_NAMED, _QUOTED = 20, 40


def apply_review(
    input: StrPath,
    reviewed: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Write `input` with the translations of the XLIFF file `reviewed`, and return the warnings."""
    check_output_file(Path(output), [input, reviewed])
    content, warnings = with_review(
        Original(read_file(input), str(input), format, encoding), reviewed, output
    )
    write_atomically(Path(output), content)
    return warnings


def with_review(original: Original, reviewed: StrPath, output: StrPath | None) -> tuple[bytes, list[str]]:
    file = _file_element(reviewed)
    made_as = file.get("datatype", "").removeprefix("x-")
    format = original.format or (
        made_as if made_as == "text" else detect_format(original.name, original.data)
    )
    if made_as in FORMATS and made_as != format and not original.format:
        raise DragomanError(
            f"{reviewed} was made from {file.get('original')}, which is not like {original.name}."
        )
    source, target = (_language(file, side) for side in ("source", "target"))
    original = replace(original, format=format, source_language=source, target_language=target)
    if output is not None:
        check_output_name(Path(output), format, original.name)
        original = with_existing(original, Path(output), format, is_open_to_review=True)
    document = read_document(original)
    with original.refusing_deep_markup():
        _fill(document, list(file.iter("{*}trans-unit")), str(reviewed))
        return document.write(), original.warnings


def _file_element(path: StrPath) -> Element:
    if len(data := read_file(path)) > MAX_BYTES:
        raise DragomanError(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
    root = parse_xml(data, str(path)).getroot()
    files = list(root.iter("{*}file"))
    if local_name(root) != "xliff" or len(files) != 1 or root.find(".//{*}unit") is not None:
        raise DragomanError(
            f"{path} is not the XLIFF 1.2 file of one document.",
            "Give the file that Dragoman wrote for review, as the CAT tool saved it.",
        )
    return files[0]


def _language(file: Element, side: str) -> str | None:
    code = file.get(f"{side}-language", "und")
    return normalize(code) if code != "und" and is_well_formed(code) else None


def _fill(document: Document, units: Sequence[Element], name: str) -> None:
    """A unit is found by its source, so that text which has only moved is no obstacle."""
    original, faults, waiting = document.original, [], defaultdict[str, deque[Element]](deque)
    for unit in units:
        if (source := unit.find("{*}source")) is not None:
            waiting[" ".join(signature(source).split())].append(unit)
    coded = [Coded(segment) for segment in document.segments if has_letters(segment.nodes)]
    for one in coded:
        source = one.element("source", one.source)
        if not (equal := waiting[" ".join(signature(source).split())]):
            faults.append(f"{original.name}, {one.segment.where}, is new or has changed: {_start(source)}")
            continue
        unit = equal.popleft()
        try:
            _fill_one(one, unit, original)
        except BrokenCode as error:
            faults.append(f"Segment {unit.get('id')} ({one.segment.where}): {error.cause}.")
    left = [unit for equal in waiting.values() for unit in equal]
    gone = [f"Segment {unit.get('id')} is no longer in it: {_start(unit.find('{*}source'))}" for unit in left]
    if faults:
        raise _refusal(name, original.name, [*faults, *gone])
    for notice in gone:
        original.warn("", notice)
    if drafts := sum(not one.segment.is_reviewed for one in coded):
        log.info("%s of the %s segments are neither changed nor confirmed.", f"{drafts:,}", f"{len(coded):,}")


def _fill_one(coded: Coded, unit: Element, original: Original) -> None:
    target, segment = unit.find("{*}target"), coded.segment
    if target is None or not signature(target).strip():
        original.warn(
            segment.where, f"Segment {unit.get('id')} has no translation, so the text was left as it is."
        )
        return
    coded.fill(target)
    is_confirmed = target.get("state") in _CONFIRMED or unit.get("approved") == "yes"
    segment.is_reviewed = is_confirmed or unit.get("extradata") != checksum(target)


def _start(source: Element) -> str:
    text = shown("".join(source.itertext()))
    return f"“{text[:_QUOTED]}{'…' * (len(text) > _QUOTED)}”"


def _refusal(name: str, original: str, faults: list[str]) -> DragomanError:
    more = [f"And {len(faults) - _MOST_NAMED:,} more."] if len(faults) > _MOST_NAMED else []
    listed = "".join(f"\n  {fault}" for fault in (*faults[:_MOST_NAMED], *more))
    return DragomanError(
        f"Cannot put {name} into {original}:{listed}\n",
        Advice(
            "Mend the codes. For a changed document, make a new review file, with the old one as {memory}."
        ),
    )
