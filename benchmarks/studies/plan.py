"""Which runs the study needs. The later ones use the recipe that the earlier ones found best on `valid`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from studies.changes import ABLATIONS, NARROW_VECTORS
from studies.runs import FIXED, SYSTEMS, TRANSFORMER, Record, Run

RATES = (0.0018, 0.0035, 0.007, 0.014)
DROPOUTS = (0, 0.1)
TUNING_PASSES, ABLATION_PASSES, PASSES, EUROPARL_PASSES = 2, 4, 8, 2
EQUAL_SECONDS = 240
DIRECTIONS = {
    name: Run(TRANSFORMER, corpus, source, target, seconds=EQUAL_SECONDS)
    for name, (corpus, source, target) in {
        "French to English": ("tatoeba-fr", "fr", "en"),
        "English to Hebrew": ("tatoeba-he", "en", "he"),
        "English to Nepali": ("nepali", "en", "ne"),
    }.items()
}


@dataclass(frozen=True)
class Plan:
    record: Record

    def stages(self) -> Iterator[list[Run]]:
        """Each must be in the record before the next is asked for."""
        yield [run for system in SYSTEMS for run in self.rate_trials(system)]
        yield [run for system in SYSTEMS for run in self.dropout_trials(system)]
        repeated = [
            *map(self.equal_text, SYSTEMS),
            *map(self.narrow, NARROW_VECTORS),
            *map(self.ablated, [None, *ABLATIONS]),
            *map(self.equal_time, SYSTEMS),
        ]
        once = [self.europarl(system, *pair) for pair in (("fr", "en"), ("en", "fr")) for system in SYSTEMS]
        yield [*once, *(one for run in repeated for one in run.with_seeds()), *DIRECTIONS.values()]

    def rate_trials(self, system: str) -> list[Run]:
        """The recurrent networks are already past their best at the third rate."""
        rates = RATES if system == TRANSFORMER else RATES[:-1]
        return [
            Run(system, passes=TUNING_PASSES, learning_rate=rate, dropout=0, split="valid") for rate in rates
        ]

    def dropout_trials(self, system: str) -> list[Run]:
        """At full length, since a short run has nothing to memorise."""
        return [replace(self._short(system), passes=PASSES, dropout=dropout) for dropout in DROPOUTS]

    def valid_bleu(self, run: Run) -> float:
        return fmean(self.record[run]["valid_bleu"])

    def equal_text(self, system: str) -> Run:
        return max(self.dropout_trials(system), key=self.valid_bleu)

    def equal_time(self, system: str) -> Run:
        return replace(self._short(system), seconds=EQUAL_SECONDS)

    def narrow(self, size: int) -> Run:
        return replace(self.equal_text(FIXED), change=NARROW_VECTORS[size])

    def ablated(self, change: str | None) -> Run:
        return replace(self._short(TRANSFORMER), passes=ABLATION_PASSES, change=change)

    def europarl(self, system: str, source: str, target: str) -> Run:
        return replace(
            self._short(system), corpus="europarl", source=source, target=target, passes=EUROPARL_PASSES
        )

    def _short(self, system: str) -> Run:
        """The recipe for a few passes, as yet with no budget."""
        return replace(max(self.rate_trials(system), key=self.valid_bleu), passes=None, split="test")
