"""The words and symbols that go with a number in one language, taken from CLDR.

A spelling has a set of meanings, since "pounds" may be a mass or any of several currencies. A meaning is
CLDR's key, whose first word is its dimension: length-mile, currency-GBP.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from dragoman.languages import facts
from dragoman.text.locales import Locale, base_language, locale_of

# CLDR's other units are rare, and many have an ordinary word as their name: stone, drop, point, bar.
_UNITS = {
    "length": "kilometer meter centimeter millimeter mile nautical-mile yard foot inch",
    "area": "square-kilometer square-meter square-mile square-foot hectare acre",
    "volume": "cubic-meter cubic-foot liter centiliter milliliter gallon pint tablespoon teaspoon barrel",
    "mass": "tonne ton kilogram gram milligram microgram pound ounce",
    "speed": "kilometer-per-hour mile-per-hour",
    "temperature": "celsius fahrenheit",
    "angle": "degree",
    "digital": "terabyte gigabyte megabyte kilobyte",
    "power": "gigawatt megawatt kilowatt watt",
    "energy": "kilowatt-hour",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "electric": "volt ampere",
    "concentr": "percent",
    "duration": "year month week day hour minute second",
}
# What a unit may rightly be translated as, too: "60 miles an hour" is read as a length, "60 mph" as a speed.
_AKIN = {
    "mass-ton": ("mass-tonne",),
    "angle-degree": ("temperature-celsius", "temperature-fahrenheit"),
    "speed-kilometer-per-hour": ("length-kilometer",),
    "speed-mile-per-hour": ("length-mile",),
    "length-nautical-mile": ("length-mile",),
    "energy-kilowatt-hour": ("power-kilowatt",),
}
_SIGNS = {"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY"}
# The names of other currencies may be ordinary words (won, real, mark), or have several translations.
_MAJOR = frozenset(f"currency-{code}" for code in ("USD", "GBP", "EUR", "JPY", "CHF"))
_END_OF_CYRILLIC = "\u0530"  # Latin and Greek come before it.
_DIRECTION_MARKS = re.compile("[\u200e\u200f]")
_STEM = 5  # Letters, which an inflected word most often keeps.


@dataclass(frozen=True)
class Term:
    meanings: frozenset[str]
    is_symbol: bool
    is_certain: bool
    """Whether, beside a number, it can be nothing else, and a translation cannot do without it."""

    @property
    def dimensions(self) -> set[str]:
        return {meaning.partition("-")[0] for meaning in self.meanings}


class QuantityLexicon:
    """Each table is keyed by `folded` spellings, but for the codes of currencies, which are in capitals."""

    def __init__(self, language: str | None, locales: list[Locale]) -> None:
        self.language, self._locales = base_language(language), locales
        self.units: dict[str, Term] = {}
        self.scales: dict[str, Term] = {}
        self.periods: dict[str, Term] = {}
        self._homographs = facts(language).words("unit_homographs")
        self._noun_at = _place_of_noun(locales[0])
        for locale in locales:
            self._add_units(locale)
            self._add_scales(locale)
        for spelling, unit in facts(language).get("units", {}).items():
            _add(self.units, folded(spelling), [unit, *_AKIN.get(unit, ())], False, True)
        self._add_currencies()
        self._add_periods(locales[0])
        self.units.pop("in", None)  # Far more often a preposition than an inch.
        self.counts_to_24 = "H" in locales[0]["time_formats"]["short"].pattern
        # Other scripts spell a borrowed word such as "million" in more ways than CLDR has.
        self.is_exhaustive = max(self.name(frozenset(["scale-1000000"]), 2) or "\uffff") < _END_OF_CYRILLIC

    def names_unit(self, unit: Term, text: str) -> bool:
        return _mentions(self.units, unit.meanings, text)

    def names_scale(self, scale: Term, text: str) -> bool:
        return _mentions(self.scales, scale.meanings, text)

    def names_half(self, half: str, text: str) -> bool:
        return _mentions(self.periods, frozenset((half, "night")), text)

    def name(self, meanings: frozenset[str], count: Decimal | int) -> str | None:
        """The word for a unit, a currency or a scale. Of several regions' words, the shortest."""
        meaning = min(meanings, key=lambda one: (one.startswith("currency"), "-per-" not in one, one))
        dimension, _, which = meaning.partition("-")
        plural = self._locales[0]["plural_form"](count)
        if dimension == "currency":
            return self._currency_name([one.partition("-")[2] for one in meanings], plural)
        if dimension == "scale":
            forms = self._locales[0]["compact_decimal_formats"]["long"]
            pattern = forms.get(plural, {}).get(which) or forms["other"].get(which)
            return _scale_word(pattern.pattern) if pattern and pattern.pattern.count("0") == 1 else None
        long = [locale["unit_patterns"].get(meaning, {}).get("long", {}) for locale in self._locales]
        names = [_unit_word(forms.get(plural) or forms.get("other", "")) for forms in long]
        symbol = _unit_word((locale_of("root") or {})["unit_patterns"][meaning]["short"]["other"])
        return min((name for name in names if name and name != symbol), key=len, default=None)

    def _currency_name(self, codes: list[str], plural: str) -> str | None:
        """The whole name of one currency, or what several have in common: dollars."""
        main = min(codes, key=lambda code: (f"currency-{code}" not in _MAJOR, code))
        forms = _currency_names(self._locales[0], main)
        name = forms.get(plural) or forms.get("other")
        return _words(name)[self._noun_at] if name and len(codes) > 1 else name

    def _add_units(self, locale: Locale) -> None:
        for unit in (f"{dimension}-{one}" for dimension, names in _UNITS.items() for one in names.split()):
            for length in ("short", "long"):
                forms = locale["unit_patterns"].get(unit, {}).get(length, {})
                for spelling in {folded(_unit_word(forms[form])) for form in forms if form != "per"}:
                    is_word = (len(spelling) == 1 and spelling.isalpha()) or spelling in self._homographs
                    is_certain = not is_word and not unit.startswith(("duration", "angle"))  # He is 20.
                    _add(self.units, spelling, [unit, *_AKIN.get(unit, ())], length == "short", is_certain)

    def _add_scales(self, locale: Locale) -> None:
        for length, forms in locale["compact_decimal_formats"].items():
            for size, pattern in (item for form in forms.values() for item in form.items()):
                if pattern.pattern.count("0") == 1:
                    spelling = folded(_scale_word(pattern.pattern))
                    is_letter = len(spelling) == 1 and spelling.isascii()
                    _add(self.scales, spelling, [f"scale-{size}"], length == "short", not is_letter)

    def _add_currencies(self) -> None:
        locale, sharing = self._locales[0], dict[str, set[str]]()
        for code in locale["currency_names"]:
            meaning = f"currency-{code}"
            _add(self.units, code, [meaning], True, meaning in _MAJOR)
            for name in set(_currency_names(locale, code).values()):
                sharing.setdefault(folded(_words(name)[self._noun_at]), set()).add(meaning)
                if len(_words(name)) > 1:
                    _add(self.units, folded(name), [meaning], False, meaning in _MAJOR)
        for noun, meanings in sharing.items():
            _add(
                self.units,
                noun,
                list(meanings),
                False,
                bool(meanings & _MAJOR) and noun not in self._homographs,
            )
        for code, symbol in (item for one in self._locales for item in one["currency_symbols"].items()):
            if not symbol.rstrip(".").isalpha():
                _add(self.units, folded(symbol), [f"currency-{code}"], True, True)
        for sign, code in _SIGNS.items():
            alike = [
                one for meanings in sharing.values() if f"currency-{code}" in meanings for one in meanings
            ]
            _add(self.units, sign, [f"currency-{code}", *alike], True, True)
        _add(self.units, "¥", ["currency-CNY"], True, True)

    def _add_periods(self, locale: Locale) -> None:
        halves = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "night"}
        for width in ("wide", "abbreviated"):
            names = locale["day_periods"]["format"][width]
            for period in sorted(names):
                half = period if period in ("am", "pm") else halves.get(period.rstrip("12"))
                if half and folded(names[period]) not in (*self.periods, "am", "pm"):
                    _add(self.periods, folded(names[period]), [half], False, False)


@lru_cache(maxsize=32)
def lexicon_of(language: str | None) -> QuantityLexicon | None:
    codes = (language, facts(language).get("other_region"))
    locales = [locale for code in codes if code and (locale := locale_of(code))]
    return QuantityLexicon(language, locales) if locales else None


def folded(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("-", " ").split()).rstrip(".")


def sign_of(meanings: frozenset[str]) -> str | None:
    return next((sign for sign, code in _SIGNS.items() if f"currency-{code}" in meanings), None)


def _add(table: dict[str, Term], key: str, meanings: list[str], is_symbol: bool, is_certain: bool) -> None:
    if known := table.get(key):
        is_symbol, is_certain = known.is_symbol and is_symbol, known.is_certain and is_certain
        table[key] = Term(known.meanings.union(meanings), is_symbol, is_certain)
    elif key:
        table[key] = Term(frozenset(meanings), is_symbol, is_certain)


def _mentions(table: dict[str, Term], meanings: frozenset[str], text: str) -> bool:
    """Whether the text has any spelling of these meanings, in any place and however inflected."""
    patterns = (_loose(folded(key), term) for key, term in table.items() if term.meanings & meanings)
    return any(re.search(pattern, folded(text)) for pattern in patterns)


def _loose(spelling: str, term: Term) -> str:
    """A pattern for a symbol as it is, or for the stem of each word of a name, in a compound too."""
    if not spelling.isalpha() and " " not in spelling:
        return re.escape(spelling)
    if term.is_symbol:
        return rf"(?<![^\W\d]){re.escape(spelling)}(?![^\W\d]|')"
    if term.meanings <= {"am", "pm", "night"}:  # "Du soir" is also "ce soir", and "abends" "am Abend".
        return re.escape(spelling.split()[-1].rpartition("'")[2].removesuffix("s"))
    stems = (re.escape(word[: max(_STEM - 1, len(word) - 2)]) for word in spelling.split())
    return (r"\b" if len(spelling) <= _STEM and spelling.isascii() else "") + r"\w* ".join(stems)


def _place_of_noun(locale: Locale) -> int:
    """Which word of a currency's name is the noun: the end at which the names differ least."""
    names = [_words(name) for name in locale["currency_names"].values()]
    return min((0, -1), key=lambda end: len({words[end].lower() for words in names}))


def _currency_names(locale: Locale, code: str) -> dict[str, str]:
    """By plural form. Some languages have only the plain name."""
    name = locale["currency_names"].get(code)
    return {"other": name, **locale["currency_names_plural"].get(code, {})} if name else {}


def _words(name: str) -> list[str]:
    return name.partition("(")[0].replace("-", " ").split() or [name]


def _unit_word(pattern: str) -> str:
    return " ".join(_DIRECTION_MARKS.sub("", pattern).replace("{0}", "").split())


def _scale_word(pattern: str) -> str:
    return _DIRECTION_MARKS.sub("", pattern).partition(";")[0].replace("0", "").replace("'", "").strip()
