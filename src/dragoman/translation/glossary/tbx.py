"""Reading a glossary from TBX, the format that terminology tools exchange, in its versions 2 and 3."""

from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import ReadingOptions, stated_language
from dragoman.formats.inputs import Input
from dragoman.formats.xml_segments import elements
from dragoman.models.config import Direction
from dragoman.text.languages import closest
from dragoman.text.xml import XML_LANG, Element, local_name
from dragoman.translation.glossary.status import Status, TermRow, overall, status_of

_STATUS_NAMES = (
    "administrativestatus",
    "normativeauthorization",
    "usagestatus",
    "status",
    "usage",
    "forbidden",
)


def tbx_rows(path: Path, direction: Direction) -> list[TermRow]:
    """Each source term of a concept, with each of its target terms."""
    options, rows, offered = ReadingOptions(direction.source, direction.target), [], dict[str, None]()
    if not (direction.source and direction.target):
        raise DragomanError(f"{path} names its languages, and the model does not.", "Use a CSV glossary.")
    for concept in elements(Input(path, languages=options.languages), options, ["termEntry", "conceptEntry"]):
        sections = list(concept.iterchildren("{*}langSet", "{*}langSec"))
        codes = [stated_language(section.get(XML_LANG) or section.get("lang")) for section in sections]
        offered |= dict.fromkeys(filter(None, codes))
        sources, targets = (
            [term for place in closest(language, codes) for term in sections[place].iter("{*}term")]
            for language in (direction.source, direction.target)
        )
        rows += [
            TermRow(_text(source), _text(target), _status(target), target.sourceline or 0, is_synonym=True)
            for source in sources
            for target in targets
        ]
    if offered and not rows:
        raise DragomanError(
            f"The glossary {path} has no term in both {direction.source} and {direction.target}.",
            f"Its languages are {', '.join(list(offered)[:20])}.",
        )
    return rows


def _text(element: Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def _status(term: Element) -> Status:
    """A note is named by its `type`, or in one dialect by its own tag."""
    group = next(term.iterancestors("{*}tig", "{*}ntig", "{*}termSec"), None)
    notes = group.iter("{*}*") if group is not None else ()
    named = ((note, (note.get("type") or local_name(note)).lower()) for note in notes)
    return overall(status_of(_text(note), name) for note, name in named if name in _STATUS_NAMES)
