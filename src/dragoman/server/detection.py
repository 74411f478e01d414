"""Which language a text is in: py3langid's opinion, weighed against what the server expects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dragoman.text import languages
from dragoman.text.identification import is_identifiable, labels_for, rank_languages

# "Hello" alone could be any of a dozen languages, but whoever sends it to an English model means English.
_SOURCE_ODDS, _TARGET_ODDS = 200, 10
_OTHER_WAY_ODDS = 150  # For the page, which can turn round. Lower than a source's only to settle a tie.
_SHORT = 40  # Characters.


@dataclass(frozen=True)
class Detection:
    language: str
    confidence: float
    """From 0 to 100."""


def detect(
    text: str,
    sources: Sequence[str],
    targets: Sequence[str] = (),
    other_sources: Sequence[str] = (),
    guess: bool = False,
) -> Detection:
    """One of the `sources`, unless the text is plainly in a target language or in some other.

    With `guess`, a short line in the script of a source is never given a language that was not named.
    """
    chances = rank_languages(text)
    if not chances:
        return Detection(sources[0], 0)
    expected, stranger = _expectations(tuple(sources), tuple(other_sources), tuple(targets))
    odds = chances | {label: chances[label] * prior for label, (_, prior) in expected.items()}
    best = max(odds, key=odds.__getitem__)
    if stranger and (best not in expected or chances[best] < 0.5):
        # Many languages that people train models for are strangers to the detector, which then names
        # some neighbour. Text that is not clearly one of the other languages here is taken for the stranger.
        return Detection(stranger, 0)
    if guess and best not in expected and _may_be_mistaken(text, best, [*sources, *other_sources]):
        best = max(expected, key=odds.__getitem__)
    code = expected[best][0] if best in expected else best
    return Detection(code, round(100 * odds[best] / (sum(odds.values()) or 1), 1))


def _may_be_mistaken(text: str, label: str, sources: Sequence[str]) -> bool:
    return len(text.strip()) <= _SHORT and languages.script(label) in map(languages.script, sources)


@lru_cache(maxsize=256)
def _expectations(
    sources: tuple[str, ...], other_sources: tuple[str, ...], targets: tuple[str, ...]
) -> tuple[dict[str, tuple[str, int]], str | None]:
    """The server's code and prior for the detector's labels, and the first source that has no label."""
    expected: dict[str, tuple[str, int]] = {}
    for codes, prior in ((sources, _SOURCE_ODDS), (other_sources, _OTHER_WAY_ODDS), (targets, _TARGET_ODDS)):
        for code in codes:
            for label in labels_for(code):
                expected.setdefault(label, (code, prior))
    return expected, next((code for code in sources if not is_identifiable(code)), None)
