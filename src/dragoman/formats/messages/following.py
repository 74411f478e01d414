"""Giving a translated catalogue the shape of its source, with nothing lost that a person wrote."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from dragoman.errors import DragomanError
from dragoman.formats.document import Original
from dragoman.formats.format_strings import named_placeholders
from dragoman.formats.messages import qt
from dragoman.formats.messages.entries import Entry, Path, key_of
from dragoman.formats.messages.grafting import Grafting
from dragoman.formats.messages.lists import Following, source_digest, text_digest
from dragoman.formats.messages.syntaxes import Catalogue
from dragoman.formats.update import Claim, Row, Unmergeable, digest, is_machines
from dragoman.text.matching import predecessors, similarity
from dragoman.text.rewriting import Edit

_LEAST_ALIKE = 0.6  # Two sources of Qt, for one to be taken as an edit of the other.
_BLOCKED = "The file has something else under this key, so the message was not added. Take that out."


@dataclass(frozen=True)
class Held:
    """A translation that is there."""

    text: str
    digest: str
    row: Row | None
    fits: bool = True


class Plan:
    """`output` has a place for each of the source's messages, and `claims` says what is to stand there."""

    def __init__(
        self,
        source: Catalogue,
        before: Catalogue | None,
        original: Original,
        draft: Callable[[Path], str] | None = None,
    ) -> None:
        self._source, self._original, self._update = source, original, original.update
        self._update.forget_claims()
        self.wanted = {path: one for path, one in source.messages().items() if source_text(one)}
        self.held: dict[Path, Held] = {}
        self.claims: dict[Path, Claim] = {}
        self.unsure: set[Path] = set()
        self.unused: list[Path] = []
        """The keys that the source has lost since the last run, and that hold a person's text."""
        self.output = source
        self._inherited: Collection[Path] = ()
        try:
            if before:
                self._follow(before, draft)
        except DragomanError:
            raise Unmergeable(
                f"Cannot add to {self._update.name}: its layout is too unlike that of {original.name}."
            ) from None
        self.places = self.output.messages()
        for path, entry in self.wanted.items():
            held = self.held.get(path)
            if path in self.places or (held and path in self._inherited):
                text, row, fits = (held.digest, held.row, held.fits) if held else ("", None, True)
                fits &= not held or named_placeholders(held.text) <= self._placeholders(path)
                self.claims[path] = self._update.claim(
                    path, key_of(path)[:80], source_digest(entry), text, row, fits
                )
            else:
                row = Row(path, source_digest(entry), "", "stale")
                self._update.claims.append(Claim(key_of(path)[:80], row, why_stale=_BLOCKED))
        self._claim_orphans()

    def _placeholders(self, path: Path) -> set[str]:
        """A plural's form may show the count though its source does not."""
        entry = self.wanted[path]
        counts = {"count", "n"} if entry.is_plural or entry.count is not None else set()
        return named_placeholders(source_text(entry)) | counts

    def _follow(self, before: Catalogue, draft: Callable[[Path], str] | None) -> None:
        source = self._source
        if source.syntax == "qt":
            before = before.edited(list(qt.revivals(source.root, before.root, before.text)))
        following = Following(Grafting(source.text, before.text), draft)
        before = before.edited(
            list(following.edits(source.root, before.root, {one.key: one for one in self._update.rows}))
        )
        self.unsure = following.unsure
        self._update.dropped += map(key_of, following.dropped)
        messages = before.messages()
        for path, entry in messages.items():
            if entry.value and entry.value.text and path not in following.copied:
                fits = (
                    entry.source is None
                    or path not in self.wanted
                    or entry.source == self.wanted[path].source
                )
                self.held[path] = Held(entry.value.text, held_digest(entry), following.rows.get(path), fits)
        machines = {id(messages[path]) for path, one in self.held.items() if is_machines(one.row, one.digest)}
        gone = [path for path in self.held if path not in self.wanted]
        dropped = {path for path in gone if id(messages[path]) in machines}
        self._update.dropped += (key_of(path) for path in gone if path in dropped)
        for path in dropped:
            del self.held[path]
        self._follow_renamed([path for path in gone if path not in dropped], messages)
        if self._update.is_untouched:
            return
        self._inherited = inherited = dict(
            before.root.inherited_messages(lambda entry: id(entry) not in machines)
        )
        for path, entry in inherited.items():
            if path in self.wanted and entry.value and entry.value.text:
                self.held[path] = Held(entry.value.text, held_digest(entry), following.rows.get(path))
        if source.syntax == "qt":
            before = before.edited(self._qt_edits(before, messages, dropped))
        self.output = before.without(dropped).completed_from(source, inherited.keys())
        if source.syntax == "qt" and source.language:
            self.output = self.output.for_language(source.language)

    def _follow_renamed(self, gone: list[Path], messages: dict[Path, Entry]) -> None:
        """A person's text goes with its source to a new key. In Qt, an edited source is a new key."""
        new = [path for path in self.wanted if path not in self.held and path not in self.unsure]
        by_source = defaultdict[str, list[Path]](list)
        for path in gone:
            if (row := self.held[path].row) and not self._source.root.is_in_list(path):
                by_source[row.source].append(path)
        for path in new:
            if len(alike := by_source.get(source_digest(self.wanted[path]), [])) == 1:
                self.held[path] = self.held[alike[0]]
        if self._source.syntax != "qt":
            return
        is_gone, is_new = set(gone), set(new) - self.held.keys()
        old, now = [path for path in messages if path in self.wanted or path in is_gone], list(self.wanted)

        def likeness(i: int, j: int) -> float:
            is_possible = old[i] in is_gone and now[j] in is_new and old[i][::2] == now[j][::2]
            return (
                similarity(source_text(messages[old[i]]), source_text(self.wanted[now[j]]), _LEAST_ALIKE)
                if is_possible
                else 0
            )

        for j, i in predecessors(old, now, likeness).items():
            if old[i] != now[j]:
                self.held[now[j]] = replace(self.held[old[i]], fits=False)

    def _qt_edits(self, before: Catalogue, messages: dict[Path, Entry], dropped: set[Path]) -> list[Edit]:
        """As lupdate does: a message that is gone is marked so, and one with an id gets its new source."""
        edits = {}
        whole = {
            (name, key): one
            for name, context in before.root.named_children().items()
            for key, one in context.named_children().items()
        }
        for path, entry in messages.items():
            if path not in self.wanted and path not in dropped:
                edits[path[:2]] = qt.with_type(whole[path[0], path[1]], before.text, "vanished")
                self._update.dropped.append(key_of(path))
            elif path in self.wanted and entry.source != (source := self.wanted[path].source):
                edits[path[:2]] = qt.with_source(whole[path[0], path[1]], before.text, source or "")
        return [edit for own in edits.values() for edit in own]

    def _claim_orphans(self) -> None:
        """People's texts with no source. A program shows those in a list or under a key that it still has."""
        shown = self._source.messages()
        for path, held in self.held.items():
            if path in self.wanted:
                continue
            if path in shown or self.output.root.is_in_list(path):
                self._update.claim(path, key_of(path), "", held.digest, held.row, fits=False)
            elif held.row:
                self.unused.append(path)
                self._update.unused += [held.row] if path in self.places else []


def source_text(entry: Entry) -> str:
    return entry.source if entry.source is not None else entry.value.text if entry.value else ""


def held_digest(entry: Entry) -> str:
    """In Qt, to approve a translation is to change it."""
    return digest(text_digest(entry), "finished") if entry.is_finished else text_digest(entry)
