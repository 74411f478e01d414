"""Putting a reviewer's translations into the original document. No model is needed."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dragoman.documents.job import Job, Mode
from dragoman.documents.reading import read_file
from dragoman.documents.review.codes import BrokenCode, Coded, checksum, signature
from dragoman.errors import DragomanError
from dragoman.files import StrPath, check_output_file, is_stream, write_atomically
from dragoman.formats.as_document import detect_format, read_document
from dragoman.formats.document import Document, Original
from dragoman.formats.provenance import shown
from dragoman.formats.registry import DOCUMENTS, MAX_BYTES
from dragoman.formats.xliff.review import is_marked_stale
from dragoman.formats.xliff.units import languages_of, parse_xliff, standing_of
from dragoman.text.languages import is_well_formed, normalize
from dragoman.text.marks import has_letters
from dragoman.text.matching import predecessors
from dragoman.text.xml import Element

log = logging.getLogger(__name__)

_MOST_NAMED, _QUOTED = 20, 40


def apply_review(
    input: StrPath,
    reviewed: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> list[str]:
    """Write `input` with the translations of the XLIFF file `reviewed`, and return the warnings."""
    check_output_file(Path(output), [input, reviewed])
    return with_review(
        Original(read_file(input), str(input), format, encoding), reviewed, Path(output), force
    )[1]


def with_review(
    original: Original, reviewed: StrPath, output: Path | None, force: bool = False
) -> tuple[bytes, list[str]]:
    """The content and the warnings. It is also saved, if there is an `output`."""
    file = _file_element(reviewed)
    made_as = file.get("datatype", "").removeprefix("x-")
    format = original.format or (
        made_as if made_as == "text" else detect_format(original.name, original.data)
    )
    if made_as in DOCUMENTS and made_as != format and not original.format:
        raise DragomanError(
            f"{reviewed} was made from {file.get('original')}, which is not like {original.name}."
        )
    source, target = map(_language, languages_of(file))
    original = replace(original, format=format, source_language=source, target_language=target)
    job = Job(original, output, format, Mode(force=force)) if output and not is_stream(output) else None
    document = job.open(is_review=True) if job else read_document(original)
    assert document
    with original.refusing_deep_markup():
        _fill(document, list(file.iter("{*}trans-unit")), str(reviewed))
        content = document.write()
    if job:
        job.save(content, document)
    elif output:
        write_atomically(output, content)
    return content, [*document.original.warnings, *(job.notices() if job else ())]


def _file_element(path: StrPath) -> Element:
    if len(data := read_file(path)) > MAX_BYTES:
        raise DragomanError(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
    root = parse_xliff(Original(data, str(path))).tree.getroot()
    files = list(root.iter("{*}file"))
    if len(files) != 1 or root.find(".//{*}unit") is not None:
        raise DragomanError(
            f"{path} is not the XLIFF 1.2 file of one document.",
            "Give the file that Dragoman wrote for review, as the CAT tool saved it.",
        )
    return files[0]


def _language(code: str | None) -> str | None:
    return normalize(code) if code and code != "und" and is_well_formed(code) else None


def _units_of(coded: Sequence[Coded], units: Sequence[Element]) -> dict[Coded, Element]:
    """A message is found by its key and source. Other text is found by its source, and may have moved."""

    def spelt(source: Element) -> str:
        return " ".join(signature(source).split())

    units = [unit for unit in units if unit.find("{*}source") is not None]
    ours = [spelt(one.element("source", one.source)) for one in coded]
    theirs = [spelt(one.find("{*}source")) for one in units]
    named = defaultdict[tuple[str, str], deque[int]](deque)
    for i, unit in enumerate(units):
        named[unit.get("resname", ""), theirs[i]].append(i)
    for j, segment in enumerate(one.segment for one in coded):
        names = (segment.key, segment.where) if segment.key else ()
        if equal := next(filter(None, (named[shown(name), ours[j]] for name in names)), None):
            i = equal.popleft()
            ours[j] = theirs[i] = f"\3{i}"
    return {coded[j]: units[i] for j, i in predecessors(theirs, ours, lambda i, j: 0).items()}


def _fill(document: Document, units: Sequence[Element], name: str) -> None:
    original, faults = document.original, []
    coded = [Coded(segment) for segment in document.segments if has_letters(segment.nodes)]
    found = _units_of(coded, units)
    for one in coded:
        if (unit := found.get(one)) is None:
            source = one.element("source", one.source)
            faults.append(f"{original.name}, {one.segment.where}, is new or has changed: {_start(source)}")
            continue
        try:
            _fill_one(one, unit, original)
        except BrokenCode as error:
            faults.append(f"Segment {unit.get('id')} ({one.segment.where}): {error.cause}.")
    used = set(found.values())
    left = [unit for unit in units if unit not in used and unit.find("{*}source") is not None]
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
    segment.is_stale = is_marked_stale(unit)
    if segment.is_stale:
        original.warn(
            segment.where, f"Stale. Segment {unit.get('id')} was not confirmed after its source changed."
        )
    is_confirmed = standing_of(unit) == "confirmed"
    segment.is_reviewed = is_confirmed or unit.get("extradata") != checksum(target)


def _start(source: Element) -> str:
    text = shown("".join(source.itertext()))
    return f"“{text[:_QUOTED]}{'…' * (len(text) > _QUOTED)}”"


def _refusal(name: str, original: str, faults: list[str]) -> DragomanError:
    more = [f"And {len(faults) - _MOST_NAMED:,} more."] if len(faults) > _MOST_NAMED else []
    listed = "".join(f"\n  {fault}" for fault in (*faults[:_MOST_NAMED], *more))
    return DragomanError(
        f"Cannot put {name} into {original}:{listed}\n",
        "Mend the codes. For a changed document, write the review file again, which keeps the work in it.",
    )
