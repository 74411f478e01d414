"""Dropping the pairs that would teach a model nothing, or something wrong."""

from collections.abc import Iterable, Iterator

from dragoman.corpus.lengths import length_in_letters
from dragoman.corpus.reader import Corpus
from dragoman.corpus.report import CleaningReport
from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair, one_line

MAX_LETTERS = 1500  # About 250 English words.
MAX_RATIO = 3  # A fair translation is seldom even twice as long as its source.
# Added to both lengths, so that "Hi." may become "Bonjour tout le monde."
_RATIO_SLACK = 15
# Most pairs are this short and this alike. They are kept without the slower look at their scripts.
_PLAIN_LENGTH, _PLAIN_RATIO = 300, 1.5

EMPTY = "with an empty side"
TOO_LONG = "too long"
LOPSIDED = "with sides of very different length"
HELD_OUT = "also in the validation set"
DUPLICATE = "repeating an earlier pair"


def clean(corpus: Corpus, report: CleaningReport, *, exclude: Iterable[Pair] = ()) -> Iterator[Pair]:
    """Stream the pairs worth keeping, each side on one line. The report is up to date at every pair."""
    held_out = {(one_line(pair.source), one_line(pair.target)) for pair in exclude}
    # 64-bit hashes stand in for the pairs: the odds of one false match in 3,000,000 are 1 in 4,000,000.
    seen: set[int] = set()
    report.start(corpus)
    for read in corpus:
        sides = one_line(read.source), one_line(read.target)
        pair = read if sides == read[:2] else Pair(*sides, read.origin, read.line)
        if report.read == report.sample.next_wanted:
            report.sample.add(pair)
        report.read += 1
        key, fault = hash(sides), _fault(*sides)
        if not fault and sides in held_out:
            fault = HELD_OUT
        elif not fault and key in seen:
            fault = DUPLICATE
        if fault:
            report.drop(fault, pair)
            continue
        seen.add(key)
        report.kept += 1
        yield pair
    report.finished = True
    if not report.kept:
        raise DragomanError(_nothing_left(corpus, report))


def _fault(source: str, target: str) -> str | None:
    if not source or not target:
        return EMPTY
    if 1 / _PLAIN_RATIO < len(source) / len(target) < _PLAIN_RATIO and len(source) < _PLAIN_LENGTH:
        return None
    shorter, longer = sorted([length_in_letters(source), length_in_letters(target)])
    if longer > MAX_LETTERS:
        return TOO_LONG
    if longer + _RATIO_SLACK > MAX_RATIO * (shorter + _RATIO_SLACK):
        return LOPSIDED
    return None


def _nothing_left(corpus: Corpus, report: CleaningReport) -> str:
    names = ", ".join(str(path) for path in corpus.files)
    counts = corpus.skipped + report.dropped
    if not counts:
        return f"There are no pairs in {names}: the corpus is empty."
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    return f"No usable pairs are left in {names}: {reasons}."
