"""Sharing out a budget among parallel text, back-translation and a last stage. See docs/little-text.md."""

from typing import NamedTuple

# A network must know its parallel text before its own translations are worth learning from.
_FIRST_PASSES, _EARLIEST_START, _LATEST_START = 4, 0.2, 0.65
# Over parallel text of so many tokens, while back-translating. More would mostly memorise it.
_LATER_PASSES, _SMALL_EPOCH = 5, 150_000
_LEAST_UNPAIRED_SHARE, _MOST_UNPAIRED_SHARE = 0.3, 0.75
_MOST_UNPAIRED_PASSES = 10
_LAST_PASSES, _LONGEST_LAST_STAGE = 2, 0.15


class Supply(NamedTuple):
    """In target tokens."""

    epoch: int
    related: int = 0
    """The part of an epoch that is in other languages than the wanted pair."""
    unpaired: int = 0


class Staging(NamedTuple):
    unpaired_from: float = 1
    unpaired_share: float = 0.5
    last_stage: float = 0

    @property
    def parallel_share(self) -> float:
        """Of all the tokens of the run."""
        return 1 - self.unpaired_share * max(0, 1 - self.last_stage - self.unpaired_from)


def staging(tokens: float, supply: Supply) -> Staging:
    """For a run that will see so many tokens."""
    last_stage = round(min(_LONGEST_LAST_STAGE, _LAST_PASSES * (supply.epoch - supply.related) / tokens), 3)
    start = round(max(_EARLIEST_START, _FIRST_PASSES * supply.epoch / tokens), 2)
    if not supply.unpaired or start > _LATEST_START:
        return Staging(last_stage=last_stage if supply.related else 0)
    later_tokens = (1 - start - last_stage) * tokens
    passes = _LATER_PASSES * max(1, supply.epoch / _SMALL_EPOCH) ** 0.25  # More text is slower to memorise.
    share = min(
        max(_LEAST_UNPAIRED_SHARE, 1 - passes * supply.epoch / later_tokens),
        _MOST_UNPAIRED_SHARE,
        _MOST_UNPAIRED_PASSES * supply.unpaired / later_tokens,
    )
    return Staging(start, max(0.01, round(share, 2)), last_stage)
