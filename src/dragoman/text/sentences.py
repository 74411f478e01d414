"""Where the sentences of a line are, by the rules of its language."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dragoman.languages import facts
from dragoman.text.locales import base_language
from dragoman.text.rewriting import Span, trimmed

# sentencex takes a quotation for one sentence, however many it holds, and a model then drops some of them.
_ENCLOSING = re.compile(r"""["“”„«»‹›「」『』()\[\]（）]|(?<!\w)['‘’]|['‘’](?!\w)""")
_CLOSING = re.compile(r"""(?:["'”’“«»‹›」』)\]）]| [»›](?!\w)){0,6}""")
_MAY_END_EARLY = re.compile(r"[^\w\s,'-].", re.DOTALL)
_NEXT_WORD = re.compile(r"\W{0,20}(\w)")
_UNSPACED_STOPS = "。！？｡।॥።။។"
_VOWELLESS = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,2}\.")  # Dl., kl., np.
_SHORTENED = re.compile(r"\d{1,4}\.|[IVX]+\.|(?:[^\W\d]{1,4}\.){1,4}")  # 5., t.ex., ca.
_WINDOW = 1000  # Characters. On some patterns of digits and dots, sentencex takes quadratic time.


def sentence_spans(line: str, language: str | None) -> list[Span]:
    """The sentences, without the spacing between them."""
    language = base_language(language or "en")
    stops = _stops(_ENCLOSING.sub(" ", line), language) if _MAY_END_EARLY.search(line) else ()
    ends = sorted({end for stop in stops if (end := _sentence_end(line, stop, language))})
    spans = (trimmed(line, start, end) for start, end in pairwise([0, *ends, len(line)]))
    return [(start, end) for start, end in spans if start < end]


def _stops(line: str, language: str) -> Iterator[int]:
    """The place after each mark that sentencex takes for the end of a sentence."""
    from sentencex import get_sentence_boundaries

    start = 0
    while start < len(line):
        found = get_sentence_boundaries(language, line[start : start + _WINDOW])[:-1]
        yield from (start + one["start_index"] + len(one["text"].rstrip()) for one in found)
        if start + _WINDOW >= len(line):
            return
        start += max(found[-1]["end_index"] if found else 0, _WINDOW // 2)


def _sentence_end(line: str, stop: int, language: str) -> int | None:
    """The end of the sentence with its closing quotes, or None if it plainly goes on."""
    mark, closing = line[stop - 1 : stop], _CLOSING.match(line, stop)
    if not mark or mark.isalnum() or not closing:
        return None
    end = closing.end()
    if mark in _UNSPACED_STOPS:
        return end - 1 if line.endswith("“", stop, end) else end  # In Chinese, “ opens the next sentence.
    if not line[end : end + 1].isspace():
        return None
    following = _NEXT_WORD.match(line, end)
    if _is_abbreviation(line[max(0, stop - 12) : stop].rpartition(" ")[2], following, language):
        return None
    is_open = end > stop or line.endswith(("..", "…"), 0, stop)  # "Go!" he said. Well... maybe.
    return None if is_open and following and following[1].islower() else end


def _is_abbreviation(word: str, following: re.Match[str] | None, language: str) -> bool:
    """Or an ordinal. sentencex has lists for few languages, so in the others the shape must tell."""
    word = word.lstrip("(")
    if word in facts(language).words("abbreviations"):
        return True
    if language == "en" or following is None:
        return False
    if _VOWELLESS.fullmatch(word):  # After a unit such as km, a capital opens a sentence.
        return word[0].isupper() or not following[1].isupper()
    return following[1].islower() and bool(_SHORTENED.fullmatch(word))
