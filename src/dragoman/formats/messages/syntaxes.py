"""The sorts of catalogue, and reading one of any sort."""

from collections.abc import Collection
from dataclasses import dataclass
from pkgutil import resolve_name

from dragoman.formats.messages.conventions import apply_conventions, with_language
from dragoman.formats.messages.entries import Entry, Path
from dragoman.formats.messages.grafting import Grafting
from dragoman.formats.messages.plurals import with_forms, without
from dragoman.text.rewriting import Edit, Rewrite

# Each module's `parse` reads a text into an entry. It is imported only when it is needed.
_MODULES = {"json": "json_syntax", "yaml": "yaml_syntax", "strings": "apple"}
_NESTED = ("json", "yaml")


@dataclass(frozen=True)
class Catalogue:
    syntax: str
    """json, yaml, android, properties, strings or qt."""
    text: str
    language: str | None
    root: Entry

    @classmethod
    def read(cls, syntax: str, text: str, language: str | None) -> "Catalogue":
        root = resolve_name(f"{__package__}.{_MODULES.get(syntax, syntax)}:parse")(text)
        return cls(syntax, text, language, apply_conventions(root, language) if syntax in _NESTED else root)

    def messages(self) -> dict[Path, Entry]:
        return dict(self.root.messages())

    def for_language(self, language: str) -> "Catalogue":
        """With the plural forms of another language, and under its name. The messages are not translated."""
        if self.syntax == "qt":
            from dragoman.formats.messages import qt

            return self.edited(qt.with_language(self.text, language), language)
        if self.syntax == "android" and language != self.language and (locked := self._untranslatable()):
            return self.edited(locked, self.language).for_language(language)
        names = with_language(self.root, language) if self.syntax in _NESTED else []
        return self.edited([*names, *with_forms(self.text, self.root, language)], language)

    def without(self, paths: Collection[Path]) -> "Catalogue":
        """A group that loses all its entries goes too."""
        return self.edited(_removals(self.root, paths, ())[0]) if paths else self

    def _untranslatable(self) -> list[Edit]:
        """The edits that take them out. Android's lint refuses copies, which would hide later changes."""
        children = self.root.children
        return list(without(children, {place for place, child in enumerate(children) if child.is_locked}))

    def completed_from(self, source: "Catalogue", inherited: Collection[Path] = ()) -> "Catalogue":
        """With copies of the entries that it lacks. The `inherited` messages are not among those."""
        if self.root.children:
            keys = {path[:length] for path in inherited for length in range(len(path) + 1)}
            return self.edited(list(Grafting(source.text, self.text, keys).edits(source.root, self.root)))
        is_only_comments = self.text.strip() and self.syntax in ("properties", "strings")
        return source.edited(
            [Edit(0, 0, self.text.rstrip() + "\n")] if is_only_comments else [], self.language
        )

    def edited(self, edits: list[Edit], language: str | None = None) -> "Catalogue":
        text = Rewrite(self.text, edits).text
        return self if text == self.text else self.read(self.syntax, text, language or self.language)


def _removals(parent: Entry, paths: Collection[Path], path: Path) -> tuple[list[Edit], bool]:
    """The edits, and whether they leave nothing. The key of the language stays, as do the items of lists."""
    edits, places = [], set()
    for place, (key, child) in enumerate(parent.named_children().items()):
        inner, is_emptied = _removals(child, paths, (*path, key)) if child.children else ([], False)
        if (is_emptied or (*path, key) in paths) and (key or path) and not parent.is_list:
            places.add(place)
        else:
            edits += inner
    return [*edits, *without(parent.children, places)], len(places) == len(parent.children)
