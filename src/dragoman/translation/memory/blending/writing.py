"""From words of several wordings to one text, with its spaces, capitals, links and doubts."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from dragoman.alignment.links import Doubt, Link, Span
from dragoman.text.capitals import upper
from dragoman.text.locales import base_language
from dragoman.text.rewriting import Edit, Rewrite, overlap
from dragoman.text.words import UNSPACED
from dragoman.translation.memory.adjusting import NOUNS_WITH_CAPITALS
from dragoman.translation.memory.blending.wordings import DRAFT, Draft, Token

_UNSPACED = regex.compile(UNSPACED)
_ELIDED = regex.compile(r"\p{L}*'\p{L}*")
_WORDY = regex.compile(r"[\w\ufffc%{}$]")


def written(tokens: Sequence[Token], draft: Draft, language: str | None) -> tuple[str, list[Span]]:
    """The text, and the span of each token in it."""
    text, spans = "", []
    for before, token in zip((None, *tokens), tokens, strict=False):
        text += _space(before, token) if before else ""
        word = _cased(token, before is None, draft, language)
        spans.append((len(text), len(text) + len(word)))
        text += word
    return _with_stored_apostrophes(text, spans, tokens), spans


def _with_stored_apostrophes(text: str, spans: list[Span], tokens: Sequence[Token]) -> str:
    """One sentence must not have both kinds."""
    stored = "".join(token.word.text for token in tokens if token.owner != DRAFT)
    if "’" not in stored:
        return text
    own = (span for span, token in zip(spans, tokens, strict=True) if _ELIDED.fullmatch(token.word.text))
    return Rewrite(text, [Edit(*span, text[slice(*span)].replace("'", "’")) for span in own]).text


def links_of(tokens: Sequence[Token], spans: Sequence[Span], draft: Draft) -> tuple[Link, ...]:
    placed = zip(tokens, spans, strict=True)
    return tuple(Link(draft.source[source].span, span) for token, span in placed for source in token.sources)


def doubts_of(tokens: Sequence[Token], spans: Sequence[Span], draft: Draft) -> tuple[Doubt, ...]:
    """The draft's, for those of its words that are left and that no match vouches for."""
    own = [(token.word.span, span) for token, span in zip(tokens, spans, strict=True) if token.owner == DRAFT]
    return tuple(
        replace(doubt, target=(places[0][0], places[-1][1]))
        for doubt in draft.rendering.doubts
        if (places := [new for old, new in own if overlap(old, doubt.target)])
    )


def _space(before: Token, after: Token) -> str:
    """Where two wordings meet, a mark keeps the space that it had, and words are set apart."""
    left, right = before.word, after.word
    if (before.owner, before.place + 1) == (after.owner, after.place):
        return left.after
    if right.text in "([«“" and left.text.isalpha():
        return left.after or right.before
    if not _WORDY.match(right.text) and after.place:
        return (
            right.before if right.before or _WORDY.match(left.text[-1]) or right.text in ",.)" else left.after
        )
    if not _WORDY.match(left.text[-1]):
        return left.after or (" " if left.text in ".,;:!?)»”" and not _UNSPACED.match(right.text) else "")
    if _UNSPACED.match(left.text) or _UNSPACED.match(right.text):
        return left.after and right.before
    return left.after or " "


def _cased(token: Token, is_first: bool, draft: Draft, language: str | None) -> str:
    """A word that opens its own text and not this one, or the other way round, changes its first letter."""
    text = token.word.text
    is_plain = text[1:] == text[1:].lower() and text[0].isalpha()
    if not is_plain or any(word.text == text for word in draft.source[1:]):
        return text
    opening = draft.wording.tokens[0].word.text[0]
    if is_first and opening.isupper() and draft.source[0].text[0].isupper():
        return upper(text[0], language) + text[1:]
    has_moved = not is_first and token.place == 0 and text != draft.source[0].text
    is_lowered = is_first and opening.islower() and draft.source[0].text[0].islower()
    keeps_capital = base_language(language) in NOUNS_WITH_CAPITALS or text == "I"
    return text[0].lower()[0] + text[1:] if (has_moved or is_lowered) and not keeps_capital else text
