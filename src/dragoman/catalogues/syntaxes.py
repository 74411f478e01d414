"""The sorts of catalogue, and reading one of any sort."""

from dataclasses import dataclass
from pkgutil import resolve_name

from dragoman.catalogues.conventions import apply_conventions, with_language
from dragoman.catalogues.entries import Entry, Path
from dragoman.catalogues.grafting import Grafting
from dragoman.catalogues.plurals import with_forms
from dragoman.text.rewriting import Edit, Rewrite

SUFFIXES = {
    ".json": "json",
    ".arb": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".properties": "properties",
    ".strings": "strings",
}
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
            from dragoman.catalogues import qt

            return self._edited(qt.with_language(self.text, language), language)
        names = with_language(self.root, language) if self.syntax in _NESTED else []
        return self._edited([*names, *with_forms(self.text, self.root, language)], language)

    def completed_from(self, source: "Catalogue") -> "Catalogue":
        """With copies of the entries that it lacks."""
        if self.root.children:
            return self._edited(
                list(Grafting(source.text, self.text).edits(source.root, self.root)), self.language
            )
        is_only_comments = self.text.strip() and self.syntax in ("properties", "strings")
        return source._edited(
            [Edit(0, 0, self.text.rstrip() + "\n")] if is_only_comments else [], self.language
        )

    def _edited(self, edits: list[Edit], language: str | None) -> "Catalogue":
        return self.read(self.syntax, Rewrite(self.text, edits).text, language) if edits else self
