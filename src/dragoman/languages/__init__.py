"""All that is known about a language, in one file: `fr.toml` for French. `en.toml` explains the keys.

Numbers, units and dates come from Unicode's CLDR instead. A language needs no file, and a file no key: the
guard that would use it then stands aside.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


class Facts(dict[str, Any]):
    def __init__(self, table: dict[str, Any]) -> None:
        super().__init__(table)
        self._words: dict[str, frozenset[str]] = {}

    def words(self, key: str) -> frozenset[str]:
        """A list that is written with spaces between its words."""
        if key not in self._words:
            self._words[key] = frozenset(self.get(key, "").split())
        return self._words[key]


@cache
def known_languages() -> frozenset[str]:
    return frozenset(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def all_common_words() -> frozenset[str]:
    return frozenset().union(*(facts(language).words("common_words") for language in known_languages()))


def facts(language: str | None) -> Facts:
    """A region's own table, such as `[region.fr-CA]`, overrules its language's."""
    code = language or ""
    return _facts(code if code.partition("-")[0] in known_languages() else "")


@cache
def _facts(code: str) -> Facts:
    if not code:
        return Facts({})
    table = tomllib.loads((_FOLDER / f"{code.partition('-')[0]}.toml").read_text(encoding="utf-8"))
    return Facts(table | table.get("region", {}).get(code, {}))
