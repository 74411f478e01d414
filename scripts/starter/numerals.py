"""Whole numbers in English and French words, below a thousand million."""

# fmt: off
_ENGLISH = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]
_FRENCH = [
    "zéro", "un", "deux", "trois", "quatre", "cinq", "six", "sept", "huit", "neuf", "dix", "onze", "douze",
    "treize", "quatorze", "quinze", "seize", "dix-sept", "dix-huit", "dix-neuf",
]
# fmt: on
_ENGLISH_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_FRENCH_TENS = {
    20: "vingt",
    30: "trente",
    40: "quarante",
    50: "cinquante",
    60: "soixante",
    80: "quatre-vingt",
}


def in_english(number: int, british: bool = True) -> str:
    """British usage puts "and" before the tens."""
    if number < 20:
        return _ENGLISH[number]
    if number < 100:
        tens, rest = divmod(number, 10)
        return _ENGLISH_TENS[tens - 2] + (f"-{_ENGLISH[rest]}" if rest else "")
    size, name = next(
        one for one in ((10**6, "million"), (1000, "thousand"), (100, "hundred")) if number >= one[0]
    )
    count, rest = divmod(number, size)
    words = f"{in_english(count, british)} {name}"
    return f"{words}{' and' if british and rest < 100 else ''} {in_english(rest, british)}" if rest else words


def in_french(number: int, feminine: bool = False) -> str:
    """In the traditional spelling, with hyphens only below a hundred."""
    words = _french(number, is_last=True)
    return words + "e" if feminine and words.endswith("un") else words


def _french(number: int, is_last: bool) -> str:
    """Vingt and cent take an s only where no numeral follows, and million is a noun."""
    if number < 20:
        return _FRENCH[number]
    if number < 100:
        tens = max(one for one in _FRENCH_TENS if one <= number)
        if not (rest := number - tens):
            return _FRENCH_TENS[tens] + "s" * (tens == 80 and is_last)
        return _FRENCH_TENS[tens] + (" et " if rest in (1, 11) and tens < 80 else "-") + _FRENCH[rest]
    size, name = next(one for one in ((10**6, "million"), (1000, "mille"), (100, "cent")) if number >= one[0])
    count, rest = divmod(number, size)
    is_noun = name == "million"
    words = f"{_french(count, is_noun)} {name}" if count > 1 or is_noun else name
    if count > 1 and (is_noun or (name == "cent" and is_last and not rest)):
        words += "s"
    return f"{words} {_french(rest, is_last)}" if rest else words
