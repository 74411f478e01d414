"""Which language a text is in: py3langid's opinion, weighed against what the server expects."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from dragoman.text import languages

_SAMPLE = 1_000  # Characters. More costs time and changes nothing.
_NO_LANGUAGE = "zxx"
# "Hello" alone could be any of a dozen languages, but whoever sends it to an English model means English.
_EXPECTED_ODDS = 200
_loading = threading.Lock()


@dataclass(frozen=True)
class Detection:
    language: str
    confidence: float
    """From 0 to 100."""


def detect(text: str, expected: Sequence[str]) -> Detection:
    """One of the `expected` codes, unless the text is plainly in another language."""
    sample = text.strip()[:_SAMPLE]
    if not any(map(str.isalpha, sample)):
        return Detection(expected[0], 0)
    known, unknown = _sorted_by_acquaintance(tuple(expected))
    odds = {label: p * (_EXPECTED_ODDS if label in known else 1) for label, p in _identifier().rank(sample)}
    odds.pop(_NO_LANGUAGE, None)
    best = max(odds, key=odds.__getitem__)
    if unknown and (best not in known or odds[best] < _EXPECTED_ODDS / 2):
        # Many languages that people train models for are strangers to the detector, which then names
        # some neighbour. Text that is none of the languages it knows here is taken for the stranger.
        return Detection(unknown, 0)
    return Detection(known.get(best, best), round(100 * odds[best] / (sum(odds.values()) or 1), 1))


@lru_cache(maxsize=256)
def _sorted_by_acquaintance(expected: tuple[str, ...]) -> tuple[dict[str, str], str | None]:
    """The expected code for each of the detector's labels, and the first code that has no label."""
    labels = {
        code: [one for one in _identifier().labels if languages.matches(one, code)] for code in expected
    }
    known = {label: code for code in reversed(expected) for label in labels[code]}
    return known, next((code for code in expected if not labels[code]), None)


def _identifier() -> Any:
    with _loading:
        return _load_identifier()


@cache
def _load_identifier() -> Any:
    """Loaded on first use: it takes a second and 100 MB, and many servers are never asked."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
