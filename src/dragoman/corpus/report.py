"""What cleaning read, dropped and suspects, in words."""

from collections import Counter
from pathlib import Path

from dragoman.corpus.diagnosis import RunSample, diagnose
from dragoman.corpus.reader import EXAMPLES_KEPT, Corpus
from dragoman.errors import Advice
from dragoman.formats.pairs import Pair, one_line

_EXAMPLE_LENGTH = 45  # Two of them and their place fit on a line of a wide terminal.


class CleaningReport:
    """Filled by `clean`. `read` is always `kept` plus the sum of `dropped`."""

    def __init__(self) -> None:
        self.start(None)

    def start(self, corpus: Corpus | None) -> None:
        self.read = 0
        self.kept = 0
        self.finished = False
        self.sample = RunSample()
        self.dropped: Counter[str] = Counter()
        self._examples: dict[str, list[Pair]] = {}
        self._corpus = corpus

    def drop(self, reason: str, pair: Pair) -> None:
        self.dropped[reason] += 1
        if self.dropped[reason] <= EXAMPLES_KEPT:
            self._examples.setdefault(reason, []).append(pair)

    def summary(self) -> str:
        lines = [self._headline()]
        if self._corpus:
            lines += _listing("Skipped", self._corpus.skipped, self._corpus.skipped_examples)
        return "\n".join(lines + _listing("Dropped", self.dropped, self._examples))

    def warnings(self) -> list[Advice]:
        if self._corpus is None:
            return []
        return list(diagnose(self.sample, self._corpus.source_language, self._corpus.target_language))

    def _headline(self) -> str:
        pairs = f"{self.read:,} pair{'' if self.read == 1 else 's'}"
        kept = "all" if self.kept == self.read else f"{self.kept:,}"
        return f"Read {'' if self.finished else 'the first '}{pairs} and kept {kept}."


def _listing(verb: str, counts: Counter[str], examples: dict[str, list[Pair]]) -> list[str]:
    lines = []
    for reason, count in counts.most_common():
        lines.append(f"{verb} {count:,} {reason}{', such as' if count > EXAMPLES_KEPT else ''}:")
        lines += [
            f"  {Path(pair.origin).name}, line {pair.line}: {_quoted(pair.source)} -> {_quoted(pair.target)}"
            for pair in examples[reason]
        ]
    return lines


def _quoted(text: str) -> str:
    text = one_line(text)
    return f'"{text}"' if len(text) <= _EXAMPLE_LENGTH else f'"{text[: _EXAMPLE_LENGTH - 3]}..."'
