"""The comments that tell a reviewer where an entry's translation came from, and what to check in it."""

from collections.abc import Iterator, Sequence

from dragoman.formats.document import Segment
from dragoman.formats.po.syntax import Entry
from dragoman.formats.provenance import doubt_note, matches_of, percent, shown

# A translator's comment, since msgmerge would drop an extracted one.
OURS = "# Dragoman: "


def comment_on(entry: Entry, segments: Sequence[Segment]) -> None:
    """Those of an earlier run go, since its translation has gone."""
    others = [line for line in entry.comments if not line.startswith(OURS)]
    notes = dict.fromkeys(note for segment in segments for note in _notes(segment) if note)
    place = next(
        (n for n, line in enumerate(others) if line.startswith(("#.", "#:", "#,", "#|"))), len(others)
    )
    entry.comments[:] = [*others[:place], *(OURS + note + entry.line_end for note in notes), *others[place:]]


def _notes(segment: Segment) -> Iterator[str]:
    for match in matches_of(segment):
        origin = f" in {shown(match.origin)}" if match.origin else ""
        pair = f': "{shown(match.source)}" = "{shown(match.target)}"' if match.similarity < 1 else ""
        yield f"{percent(match)}% match{origin}{pair}"
    # In ASCII, so that a note alone never changes a catalogue's encoding.
    yield doubt_note(segment).replace("“", '"').replace("”", '"')
