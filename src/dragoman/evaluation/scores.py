"""BLEU and chrF by sacreBLEU, with their uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

RESAMPLES = 1000
SIGNIFICANCE = 0.05
_SEED = 12345
# sacreBLEU's default cuts words at spaces, which these languages do not write.
_TOKENIZERS = {"zh": "zh", "yue": "zh", **dict.fromkeys(["ja", "th", "lo", "km", "my", "bo"], "char")}


@dataclass(frozen=True)
class CorpusScores:
    bleu: float
    chrf: float
    signature: str


class Measurement:
    """One metric on one system. Its statistics add up over sentences, so any subset is cheap to score."""

    def __init__(self, metric: Metric, translations: Sequence[str], references: Sequence[str]) -> None:
        self._metric = metric
        self._statistics = np.array(metric._extract_corpus_statistics(translations, [references]), np.int64)
        self.score = self.of(slice(None))
        self.signature = str(metric.get_signature())

    def of(self, sentences: slice | Sequence[int] | np.ndarray) -> float:
        return float(
            self._metric._compute_score_from_stats(self._statistics[sentences].sum(0).tolist()).score
        )

    def of_each(self) -> np.ndarray:
        return np.array([self.of([sentence]) for sentence in range(len(self._statistics))])

    def resampled(self, sentences: np.ndarray) -> np.ndarray:
        """The score on bootstrap samples. Every system gets the same ones, which makes them paired."""
        random = np.random.default_rng(_SEED)
        return np.array([self.of(random.choice(sentences, len(sentences))) for _ in range(RESAMPLES)])

    @cached_property
    def samples(self) -> np.ndarray:
        return self.resampled(np.arange(len(self._statistics)))

    def p_value(self, other: "Measurement") -> float:
        """Paired bootstrap: how often chance alone would part two equal systems this far, either way."""
        differences = self.samples - other.samples
        by_chance = np.abs(differences - differences.mean())
        return float((np.sum(by_chance >= abs(self.score - other.score)) + 1) / (RESAMPLES + 1))


def measure(
    translations: Sequence[str], references: Sequence[str], language: str | None
) -> tuple[Measurement, Measurement]:
    """BLEU and chrF."""
    bleu = BLEU(tokenize=_TOKENIZERS.get((language or "").split("-")[0], "13a"), force=True)
    return Measurement(bleu, translations, references), Measurement(CHRF(), translations, references)


def corpus_scores(
    translations: Sequence[str], references: Sequence[str], language: str | None
) -> CorpusScores:
    bleu, chrf = measure(translations, references, language)
    return CorpusScores(bleu.score, chrf.score, bleu.signature)


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The 95% confidence interval."""
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)
