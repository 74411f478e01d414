"""Which letter a model meant, where it wrote its unknown token.

T5's vocabulary lacks À, Ö, ë, ï and œ, so its French and German often have such a hole. A letter is put in
only on evidence: a word of the source or of the target language that fits around the hole.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from unicodedata import normalize

from dragoman.text.locales import locale_of
from dragoman.text.word_lists import accented_words

HOLE = "\ufffd"

_WORD = re.compile(rf"(?:[^\W\d_]|{HOLE})+")
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?:«“„"(–—-]) ?$""")
_WESTERN_ACCENTS = "áàâäãåçéèêëíìîïñóòôöõúùûüý"
_SHORTEST_STEM = 4  # Letters that a compound or an inflected form must share with a listed word.

IsMissing = Callable[[str], bool]


def filled(text: str, source: str, language: str | None, is_missing: IsMissing) -> str:
    """The text with each hole filled for which there is evidence."""

    def restored(word: re.Match[str]) -> str:
        if HOLE not in word[0]:
            return word[0]
        is_first = bool(_OPENS_SENTENCE.search(text[max(0, word.start() - 3) : word.start()]))
        if word[0] == HOLE and not (is_first and re.match(r" \w", text[word.end() : word.end() + 2])):
            return HOLE  # As likely a symbol as a word.
        reading = next(_readings(word[0], source, language, is_missing), word[0])
        needs_capital = word.start() == 0 and word[0][0] == HOLE and source[:1].isupper()
        return reading[0].upper() + reading[1:] if needs_capital else reading

    return _WORD.sub(restored, text)


def _readings(holed: str, source: str, language: str | None, is_missing: IsMissing) -> Iterator[str]:
    """The best evidence first."""
    in_source = [word.lower() for word in _WORD.findall(source) if len(word) > 1]
    yield from _whole(holed, in_source, is_missing)
    yield from _whole(holed, _known_words(language), is_missing)
    if len(holed) >= _SHORTEST_STEM:
        yield from _accented(holed, in_source, language, is_missing)
        yield from _by_stem(holed, _known_words(language), is_missing)


def _whole(holed: str, words: Iterable[str], is_missing: IsMissing) -> Iterator[str]:
    pattern = re.compile(holed.lower().replace(HOLE, "."))
    fitting = (_spelt(holed, word, is_missing) for word in words if pattern.fullmatch(word))
    return filter(None, fitting)


def _accented(holed: str, words: list[str], language: str | None, is_missing: IsMissing) -> Iterator[str]:
    """The source has Haifa, so the model meant an i with an accent: the language's own, if it has one."""
    letters = dict.fromkeys("".join(_known_words(language)) + _WESTERN_ACCENTS)
    accents = {normalize("NFD", one)[0]: one for one in reversed(letters) if is_missing(one)}
    for word in words:
        pairs = zip(holed, word, strict=False)
        meant = "".join(accents.get(letter, letter) if hole == HOLE else letter for hole, letter in pairs)
        yield from _whole(holed, [meant] if len(word) == len(holed) else [], is_missing)


def _by_stem(holed: str, words: Iterable[str], is_missing: IsMissing) -> Iterator[str]:
    """Ölpreisanstieg is in no list, but starts as Ölpreis does. The longest shared start wins."""
    pattern = re.compile(holed[: holed.rindex(HOLE) + 1].lower().replace(HOLE, "."))
    shared = {word: _shared_start(holed.lower(), word) for word in words if pattern.match(word)}
    stems = sorted(
        (word for word in shared if shared[word] >= _SHORTEST_STEM), key=lambda word: -shared[word]
    )
    return filter(None, (_spelt(holed, word, is_missing) for word in stems))


def _shared_start(holed: str, word: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] in (HOLE, pair[1]), zip(holed, word, strict=False))))


def _spelt(holed: str, word: str, is_missing: IsMissing) -> str | None:
    """The holes filled from a word in lower case, if the model did lack each of those letters."""
    letters = list(holed)
    for place in (place for place, letter in enumerate(holed) if letter == HOLE):
        small, capital = word[place], word[place].upper()
        if holed.isupper() and len(holed) > 2:
            choices = [capital]
        else:
            choices = [small, capital] if place == 0 else [small]
        if not (letter := next(filter(is_missing, choices), None)):
            return None
        letters[place] = letter
    return "".join(letters)


@lru_cache(maxsize=16)
def _known_words(language: str | None) -> list[str]:
    """The commonest first, then CLDR's names of countries, languages and cities."""
    words = accented_words(language)
    if locale := locale_of(language):
        cities = (zone.get("city", "") for zone in locale["time_zones"].values())
        names = " ".join([*locale["territories"].values(), *locale["languages"].values(), *cities])
        words += [word for word in _WORD.findall(names.lower()) if not word.isascii()]
    return words
