"""Examples made by rule, of what corpora seldom show: numbers in words, dates, times, amounts and names."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random

import regex
from babel.dates import format_date
from numerals import in_english, in_french
from phrasebook import written_rows

from dragoman.training.data.augmentation.names import NameMaker

Pair = tuple[str, str]
Maker = Callable[[Random], Pair]

_SMALL = {in_english(number): in_french(number) for number in range(2, 100)}
_NUMERALS = [
    regex.compile(r"\d|(?<![\w-])\L<words>(?![\w-])", regex.IGNORECASE, words=words)
    for words in (
        [*_SMALL, "hundred", "thousand", "million", "billion"],
        [*_SMALL.values(), "cent", "cents", "mille", "million", "millions", "milliards"],
    )
]
_COUNTED = regex.compile(
    r" (?!thirds|quarters|is\b|was\b|as\b)(?:\p{Ll}+ )?(?:\p{Ll}{3,}s|people|children)\b"
)
_CURRENCIES = {"€": "euros", "$": "dollars", "£": "livres"}
_MINUTES = {
    0: ("{} o'clock", ""),
    10: ("ten past {}", " dix"),
    15: ("a quarter past {}", " et quart"),
    20: ("twenty past {}", " vingt"),
    30: ("half past {}", " et demie"),
    -5: ("five to {}", " moins cinq"),
    -10: ("ten to {}", " moins dix"),
    -15: ("a quarter to {}", " moins le quart"),
}


def counted_pairs(corpus: Iterable[Pair], count: int, random: Random) -> Iterator[Pair]:
    """People's sentences that count something in words, each time with another number."""
    frames = [frame for pair in corpus if (frame := _counting_frame(pair))]
    for frame in random.choices(frames, k=count) if frames else ():
        number = _number(random)
        number += in_french(number).endswith("un")  # It would have to agree with a noun of unknown gender.
        yield _filled(frame, [_in_words(number, random)])


def quantity_pairs(count: int, random: Random) -> Iterator[Pair]:
    makers: dict[str, Maker] = {
        "count": lambda random: _in_words(_number(random), random),
        "feminine": lambda random: _in_words(_number(random), random, feminine=True),
        "millions": lambda random: _in_words(random.choice([1, _number(random, 3)]) * 10**6, random),
        "date": _date,
        "time": _time,
        "amount": _amount,
    }
    return _framed(makers, count, random)


def name_pairs(count: int, words: Sequence[str], random: Random) -> Iterator[Pair]:
    """Any of `words` may be a surname, as Baker and Petit are."""
    lists = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
    given, invented = (
        [name for names in lists.values() for name in names.split()],
        NameMaker(["en", "fr"], random),
    )

    def name(alone: float, random: Random) -> Pair:
        if random.random() < alone:
            return (random.choice(given),) * 2
        if random.random() < 0.25:
            return (invented.make(),) * 2
        surname = random.choice([random.choice(words).capitalize(), invented.make().split()[0]])
        return (f"{random.choice(given)} {surname}",) * 2

    # With nothing around it, Hope is as likely a word, so a given name stands alone only in a sentence.
    return _framed({"name": partial(name, 0), "given": partial(name, 0.7)}, count, random)


def _framed(makers: Mapping[str, Maker], count: int, random: Random) -> Iterator[Pair]:
    frames = [row for row in written_rows("frames.tsv") if row[0] in makers]
    weights = [5 if english == "{}" else 1 for _, english, _ in frames]
    for kind, english, french in random.choices(frames, weights, k=count):
        yield _filled((english, french), [makers[kind](random) for _ in range(english.count("{}"))])


def _filled(frame: Pair, values: Sequence[Pair]) -> Pair:
    english, french = (text.format(*own) for text, own in zip(frame, zip(*values, strict=True), strict=True))
    if frame[0].endswith((".", "?", "!")):
        english, french = english[0].upper() + english[1:], french[0].upper() + french[1:]
    return english.replace("m..", "m."), regex.sub(r"\b([Dd])e (?=une?\b)", r"\1'", french)


def _counting_frame(pair: Pair) -> Pair | None:
    """The pair with {} for its one number, if that counts a noun and is in words on both sides."""
    found = [list(numeral.finditer(text)) for numeral, text in zip(_NUMERALS, pair, strict=True)]
    if list(map(len, found)) != [1, 1] or regex.search(
        r"[{}]|\b(?:tous|toutes) (?:les )?deux", "".join(pair)
    ):
        return None
    (english,), (french,) = found
    if _SMALL.get(english[0].lower()) != french[0].lower() or not _COUNTED.match(pair[0], english.end()):
        return None
    return tuple(one.string[: one.start()] + "{}" + one.string[one.end() :] for one in (english, french))


def _number(random: Random, most_digits: int = 6) -> int:
    digits = random.choice([2, *range(2, most_digits + 1)])
    number = random.randrange(10 ** (digits - 1), 10**digits)
    if random.random() < 0.4:  # People's numbers are often round, and any digit may be a zero.
        number -= number % 10 ** random.randrange(digits)
    if digits > 2 and random.random() < 0.15:
        place = 10 ** random.randrange(digits - 1)
        number -= number // place % 10 * place
    return number


def _in_words(number: int, random: Random, feminine: bool = False) -> Pair:
    english, french = in_english(number, british=random.random() < 0.75), in_french(number, feminine)
    if random.random() < 0.3:
        english = regex.sub("^one ", "a ", english)
    if random.random() < 0.08 and number < 10**6:  # The spelling of 1990.
        french = french.replace(" ", "-")
    return english, french


def _date(random: Random) -> Pair:
    day = date(1990, 1, 1) + timedelta(random.randrange(45 * 365))
    ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    english = random.choice(["d MMMM", "MMMM d"] * 2 + [f"MMMM d'{ending}'", f"'the' d'{ending} of' MMMM"])
    french = "d'er' MMMM" if day.day == 1 else "d MMMM"
    if random.random() < 0.25:
        english, french = f"EEEE, {english}", f"EEEE {french}"
    if random.random() < 0.5:
        english, french = english + (" y" if english.endswith("M") else ", y"), f"{french} y"
    return format_date(day, english, "en"), format_date(day, french, "fr")


def _time(random: Random) -> Pair:
    if random.random() < 0.25:
        hour, (english, french) = random.randint(1, 11), random.choice(list(_MINUTES.values()))
        return english.format(in_english(hour)), f"{in_french(hour, True)} heure{'s' * (hour > 1)}{french}"
    hour, minutes = random.randrange(24), random.choice([0, 0, 0, 30, 15, 45, random.randrange(1, 60)])
    half = random.choice([" {}.m.", " {}.m.", " {}m", "{}m"]).format("a" if hour < 12 else "p")
    english = f"{hour % 12 or 12}{f':{minutes:02}' if minutes else ''}{half}"
    french = random.choice(
        ["{} h {:02}"] * 3 + ["{}h{:02}"] if minutes else ["{} h", "{} h", "{}h", "{} heures"]
    )
    return english, french.format(hour, minutes).replace("heures", "heures" if hour > 1 else "heure")


def _amount(random: Random) -> Pair:
    sign, currency = random.choice(list(_CURRENCIES.items()))
    if random.random() < 0.3:
        number, (scale, french_scale) = (
            _number(random, 3) / 10,
            random.choice([("million",) * 2, ("billion", "milliard")]),
        )
        of = "d'" if currency == "euros" else "de "
        french = f"{number:g} {french_scale}{'s' * (number >= 2)} {of}{currency}"
        return f"{sign}{number:g} {scale}", french.replace(".", ",")
    english = f"{_number(random):,}" + random.choice(["", f".{random.randrange(100):02}"])
    return sign + english, f"{english.replace(',', ' ').replace('.', ',')} {sign}"
