"""Finding installed fonts for text in any script, since matplotlib tries only those that it is told of."""

from collections.abc import Iterable
from contextlib import suppress

import regex
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_INVISIBLE = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]")
_PREFERRED = ("Noto Sans", "DejaVu Sans")
_ALWAYS_THERE = "DejaVu Sans"  # It comes with matplotlib.


class Fonts:
    def __init__(self, texts: Iterable[str]) -> None:
        wanted = _visible("".join(texts))
        self._families, self.missing = _covering(wanted)
        if self.missing and _learn_of_new_fonts():
            self._families, self.missing = _covering(wanted)

    def families(self, text: str) -> list[str]:
        """The one that has most of `text` comes first: a letter and its marks are shaped only in one font."""
        wanted = _visible(text)
        return [*sorted(self._families, key=lambda name: -len(wanted & self._families[name])), _ALWAYS_THERE]


def _visible(text: str) -> set[str]:
    return set(_INVISIBLE.sub("", text))


def _covering(wanted: set[str]) -> tuple[dict[str, set[str]], set[str]]:
    """Families, each with the wanted characters that it has; and the characters that none has."""
    families, missing = {}, set(wanted)
    for entry in sorted(font_manager.fontManager.ttflist, key=_preference):
        if not missing:
            break
        if entry.name in families or entry.name.startswith(("Last Resort", "cm")):  # Boxes, and TeX's codes.
            continue
        with suppress(OSError, RuntimeError):  # Uninstalled since, or a kind that cannot be drawn.
            font = FT2Font(entry.fname, face_index=entry.index)
            has = {character for character in wanted if font.get_char_index(ord(character))}
            if has & missing and font.scalable:
                families[entry.name] = has
                missing -= has
    return families, missing


def _preference(entry: font_manager.FontEntry) -> tuple[bool, int, int, str]:
    """Upright before bold, then Noto Sans and its families for each script, then the others."""
    plain = entry.style == "normal" and entry.weight in (400, "normal", "regular")
    rank = next((n for n, name in enumerate(_PREFERRED) if entry.name.startswith(name)), len(_PREFERRED))
    return not plain, rank, len(entry.name), entry.name


def _learn_of_new_fonts() -> bool:
    """matplotlib lists the fonts once and keeps the list, so it misses one installed after our warning."""
    manager = font_manager.fontManager
    known = len(manager.ttflist)
    for path in set(font_manager.findSystemFonts()) - {entry.fname for entry in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    return len(manager.ttflist) > known
