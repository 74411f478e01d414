"""What a model expects around a sentence's own tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FORMALITY_TAGS = {"formal": ">>formal<<", "informal": ">>informal<<"}


@dataclass(frozen=True)
class Frame:
    """The ids that go before and after a sentence.

    encoder:  lead  source ...  source_end
    decoder:  start  forced  target ...         (what it reads)
                             target ...  end    (what it should write)
    """

    lead: tuple[int, ...]
    """The language's tag, the tag of formality and the prompt, which tell a model what to do."""
    source_end: int
    start: int
    end: int
    forced: tuple[int, ...] = ()
    """The target language's tag, in M2M-100 and NLLB. The decoder is given it and does not choose it, so
    the step that would write it counts in no score, link or loss."""

    def source(self, ids: Sequence[int]) -> list[int]:
        return [*self.lead, *ids, self.source_end]

    def target(self, ids: Sequence[int]) -> list[int]:
        return [*self.forced, *ids]

    def decoder_inputs(self, ids: Sequence[int]) -> list[int]:
        return [self.start, *self.target(ids)]

    def decoder_outputs(self, ids: Sequence[int]) -> list[int]:
        return [*ids, self.end]

    def own_steps(self, rows: np.ndarray, axis: int = 0) -> np.ndarray:
        """Of a row for each step of the decoder, those that write the target and its end."""
        return np.delete(rows, slice(len(self.forced)), axis) if self.forced else rows

    def own_attention(self, attention: np.ndarray, step: str) -> np.ndarray:
        """A matrix [..., T + 1, lead + S + 1] cut down to the sentences' own tokens, [..., T, S].

        The step that produces a token has not seen it yet, so it looks where the next word may come from.
        The step after takes the token in, and some heads then look back at where it did come from.
        """
        rows = attention[..., 1:, :] if step == "input" else attention[..., :-1, :]
        return rows[..., len(self.lead) : -1]
