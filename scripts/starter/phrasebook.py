"""What people type first, and corpora of whole sentences never show: greetings, signs, single words."""

from collections.abc import Iterator
from pathlib import Path

from babel import Locale
from babel.core import get_global


def phrasebook() -> Iterator[tuple[str, str]]:
    for name in ("phrases.tsv", "sentences.tsv", "words.tsv"):
        yield from _written(name)
    yield from _from_cldr()


def synonyms() -> Iterator[tuple[str, str]]:
    """For the lexicon alone. Training reads a pair both ways, and would learn that "pas" is "footstep"."""
    return _written("synonyms.tsv")


def written_rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _written(name: str) -> Iterator[tuple[str, str]]:
    return ((english, french) for english, french in written_rows(name))


def _from_cldr() -> Iterator[tuple[str, str]]:
    """The names of days, months, countries and their official languages."""
    official = {
        code
        for spoken in get_global("territory_languages").values()
        for code, facts in spoken.items()
        if facts["official_status"] == "official"
    }
    english, french = (
        {
            **{("day", key): name for key, name in locale.days["format"]["wide"].items()},
            **{("month", key): name for key, name in locale.months["format"]["wide"].items()},
            **{("place", key): name for key, name in locale.territories.items()},
            **{("language", key): name for key, name in locale.languages.items() if key in official},
        }
        for locale in (Locale("en"), Locale("fr"))
    )
    for key, name in english.items():
        if key in french and name.replace(" ", "").isalpha() and name.lower() != french[key].lower():
            yield name, french[key].replace("’", "'")
