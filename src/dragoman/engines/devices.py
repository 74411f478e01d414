"""Which processor runs a network, and how large a batch it takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from dragoman.errors import Advice, DragomanError

Result = TypeVar("Result")

_GPU_SCALE = 8
_LEAST_SCALE = 1 / 256  # Every batch is then one sentence.


class Device(NamedTuple):
    kind: str
    number: int | None = None


def is_automatic(name: str | None) -> bool:
    return name is None or str(name).lower() == "auto"


def device_among(name: str | None, present: Mapping[str, int]) -> Device:
    """The device named, or else the first that is present. `present` counts those of each kind."""
    kinds = [kind for kind, count in present.items() if count]
    if is_automatic(name):
        return Device(kinds[0])
    kind, _, number = str(name).lower().partition(":")
    if not (number or "0").isdecimal() or int(number or 0) >= present.get(kind, 0):
        raise DragomanError(f"This machine has no device {name}.", f"Choose from {', '.join(kinds)}.")
    return Device(kind, int(number) if number else None)


def is_out_of_memory(error: BaseException) -> bool:
    """CUDA and MPS both say so in these words."""
    return isinstance(error, RuntimeError) and "out of memory" in str(error).lower()


@dataclass
class BatchSize:
    scale: float
    """A factor on the size that suits a CPU."""

    @classmethod
    def on(cls, kind: str) -> "BatchSize":
        return cls(1 if kind == "cpu" else _GPU_SCALE)

    def of(self, usual: int) -> int:
        return max(1, round(self.scale * usual))

    def fitted(self, work: Callable[[], Result]) -> Result:
        """If memory runs out, batches are halved from then on, and the work is done again."""
        while True:
            try:
                return work()
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if self.scale <= _LEAST_SCALE:
                    raise too_little_memory("even one sentence") from error
                self.scale /= 2


def too_little_memory(what: str) -> DragomanError:
    return DragomanError(
        f"The GPU has too little free memory for {what}.",
        Advice("Close other programs, or use {device:cpu}."),
    )
