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
_SOURCE_ODDS, _TARGET_ODDS = 200, 10
_loading = threading.Lock()


@dataclass(frozen=True)
class Detection:
    language: str
    confidence: float
    """From 0 to 100."""


def detect(text: str, sources: Sequence[str], targets: Sequence[str] = ()) -> Detection:
    """One of the `sources`, unless the text is plainly in a target language or in some other."""
    sample = text.strip()[:_SAMPLE]
    if not any(map(str.isalpha, sample)):
        return Detection(sources[0], 0)
    expected, stranger = _expectations(tuple(sources), tuple(targets))
    chances = dict(_identifier().rank(sample))
    chances.pop(_NO_LANGUAGE, None)
    odds = chances | {label: chances[label] * prior for label, (_, prior) in expected.items()}
    best = max(odds, key=odds.__getitem__)
    if stranger and (best not in expected or chances[best] < 0.5):
        # Many languages that people train models for are strangers to the detector, which then names
        # some neighbour. Text that is not clearly one of the other languages here is taken for the stranger.
        return Detection(stranger, 0)
    code = expected[best][0] if best in expected else best
    return Detection(code, round(100 * odds[best] / (sum(odds.values()) or 1), 1))


@lru_cache(maxsize=256)
def _expectations(
    sources: tuple[str, ...], targets: tuple[str, ...]
) -> tuple[dict[str, tuple[str, int]], str | None]:
    """The server's code and prior for the detector's labels, and the first source that has no label."""
    expected: dict[str, tuple[str, int]] = {}
    for codes, prior in ((sources, _SOURCE_ODDS), (targets, _TARGET_ODDS)):
        for code in codes:
            for label in _labels_for(code):
                expected.setdefault(label, (code, prior))
    return expected, next((code for code in sources if not _labels_for(code)), None)


@cache
def _labels_for(code: str) -> list[str]:
    return [label for label in _identifier().labels if languages.matches(label, code)]


def _identifier() -> Any:
    with _loading:
        return _load_identifier()


@cache
def _load_identifier() -> Any:
    """Loaded on first use: it takes a second and 100 MB, and many servers are never asked."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
