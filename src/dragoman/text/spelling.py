"""What a vocabulary can read, and plainer spellings for what it cannot."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

import regex

from dragoman.text.rewriting import Edit, Span
from dragoman.text.subwords import Vocabulary, locate
from dragoman.text.words import word_spans

_UNSEEN = "\u00ad\ufeff\u200b\u2060"
_ODD_SPACES = "\u00a0\u2000-\u200a\u202f\u205f"
_JOINERS = "\u200c\u200d"
_JOINER_IN_ALPHABET = regex.compile(rf"(?<=[\p{{Latin}}\p{{Greek}}\p{{Cyrillic}}])[{_JOINERS}]")
_ACCENTED = regex.compile(r"[ß-öø-ɏ](?<=\b\p{Lu}\p{Ll}{1,30})")  # Within a capitalised word.
_SIGN = regex.compile(r"(?<!\p{L}\p{No}{0,3})(?![\x00-\x7f−])[\p{No}\p{Sm}]")  # ⁶, ½ or ≤, but not in km².
_FAMILIAR_PIECES = 10  # One frequent name, such as Erdoğan, gives its letters a few pieces.
_PLAINER = {
    character: plain
    for characters, plain in (("“”„‟«»″", '"'), ("‘’‚‛‹›′ʼ", "'"), ("‐‑‒–—―−", "-"), ("…", "..."))
    for character in characters
}


def tidying(text: str) -> Iterator[Edit]:
    """The edits that give one spelling to text that looks the same."""
    if text.isascii() and "  " not in text:
        return
    pattern = rf"(?P<unseen>[{_UNSEEN}]+)|(?P<space>[ {_ODD_SPACES}]{{2,}}|[{_ODD_SPACES}])"
    if not unicodedata.is_normalized("NFC", text):
        pattern += r"|(?=[^\x00-\x7f]|.\p{M})\X"
    for match in regex.finditer(pattern, text):
        tidy = "" if match["unseen"] else " " if match["space"] else unicodedata.normalize("NFC", match[0])
        if tidy != match[0]:
            yield Edit(match.start(), match.end(), tidy)


class Alphabet:
    """The characters that a vocabulary has pieces for. One spelt in bytes is hardly ever learnt."""

    def __init__(self, vocabulary: Vocabulary, language: str | None = None) -> None:
        self._vocabulary = vocabulary
        self._is_english = (language or "").partition("-")[0] == "en"
        self._reading = lru_cache(maxsize=1 << 14)(self._read)
        self.has_capitals = any(piece.istitle() and piece[0] != "<" for piece in vocabulary.pieces)

    def plainer(self, text: str) -> Iterator[Edit]:
        """The edits that respell characters which the vocabulary knows in another form."""
        for place, character in self._unknown(text):
            if (reading := self._reading(character)) is not None:
                yield Edit(place, place + 1, reading)

    def unspellable(self, text: str) -> Iterator[Span]:
        """The words and symbols with a character that the vocabulary knows in no form.

        So too the signs of mathematics that it hardly knows, and names with such a letter in English, where
        an accent marks a name as foreign.
        """
        places = {place for place, one in self._unknown(text) if self._reading(one) is None}
        if not self._has(_JOINERS[0]):  # Arabic and Indic words are readable without theirs.
            places.update(found.start() for found in _JOINER_IN_ALPHABET.finditer(text))
        places.update(self._stranded(text))
        if not text.isascii():
            rare = [*_SIGN.finditer(text), *(_ACCENTED.finditer(text) if self._is_english else ())]
            places.update(found.start() for found in rare if found[0] not in self._familiar)
        if places:
            yield from (span for span in word_spans(text) if not places.isdisjoint(range(*span)))

    @cached_property
    def _familiar(self) -> set[str]:
        """The characters that were seen often enough to become part of many pieces."""
        counts = Counter("".join(self._vocabulary.pieces))
        return {character for character, count in counts.items() if count >= _FAMILIAR_PIECES}

    def _stranded(self, text: str) -> Iterator[int]:
        """The places of letters that are known only within longer pieces, and stand in none here."""
        if not text.isascii() and not (bound := self._vocabulary.bound_letters).isdisjoint(text):
            pieces = self._vocabulary.cut(text)
            spans = zip(pieces, locate(pieces, text), strict=True)
            yield from (start for piece, (start, _) in spans if piece in bound)

    def _unknown(self, text: str) -> Iterator[tuple[int, str]]:
        if unknown := {character for character in set(text) if self._reading(character) != character}:
            yield from ((place, one) for place, one in enumerate(text) if one in unknown)

    def _read(self, character: str) -> str | None:
        if character.isspace() or character in _JOINERS or self._has(character):
            return character
        category = unicodedata.category(character)
        if category == "Cf":
            return ""
        plain = _PLAINER.get(character, character)
        is_variant = unicodedata.decomposition(character).startswith(("<wide>", "<narrow>", "<compat>"))
        if is_variant and category[0] in "LP":  # Ligatures and wide forms, but not ⁶ or ½.
            plain = unicodedata.normalize("NFKC", plain)
        plain = plain if self.has_capitals else plain.lower()
        return plain if all(map(self._has, plain)) else None

    def _has(self, character: str) -> bool:
        return self._vocabulary.has_letter(character)
