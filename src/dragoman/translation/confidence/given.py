"""Reviewing pairs that someone else translated."""

from dataclasses import replace

from dragoman.alignment.aligner import Aligner, Alignment, Reading
from dragoman.translation.confidence.evidence import Evidence
from dragoman.translation.confidence.omissions import omissions
from dragoman.translation.confidence.rating import rate


class Reviewer(Aligner):
    """An aligner whose results also have a confidence, doubts and omissions."""

    def alignments(self, forward: list[Reading], backward: list[Reading] | None) -> list[Alignment]:
        found = zip(super().alignments(forward, backward), forward, self.evidence(forward), strict=True)
        return [self._reviewed(*one) for one in found]

    def evidence(self, readings: list[Reading]) -> list[Evidence | None]:
        """None for a pair that the model could not read."""
        return [
            None
            if one.log_probabilities is None
            else Evidence.of(one.source.text, one.target, one.log_probabilities, self.model, self.direction)
            for one in readings
        ]

    def _reviewed(self, alignment: Alignment, reading: Reading, evidence: Evidence | None) -> Alignment:
        source, target = reading.source, reading.target
        if alignment.too_long:
            return alignment
        if evidence is None or reading.attention is None:  # A side is empty.
            whole = [(source.words[0][0], source.words[-1][1])] if source.words else []
            confidence = float(not (source.words or target.words))
            return replace(alignment, confidence=confidence, omitted=tuple(whole))
        rating = rate(evidence)
        omitted = omissions(source, target, reading.attention, self.direction, evidence)
        kept = 1 - sum(end - start for start, end in omitted) / len(source.text)
        return replace(
            alignment,
            confidence=rating.confidence * kept,
            word_confidences=tuple(rating.words.tolist()),
            doubts=rating.doubts,
            omitted=tuple(omitted),
        )
