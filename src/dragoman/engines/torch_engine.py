"""The engine that runs every family, in 32-bit floats, on a CPU or a GPU."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from dragoman.engines.devices import BatchSize, device_among, is_out_of_memory, too_little_memory
from dragoman.engines.engine import Forced, Inspection, batches_by_length, check_ids, in_first_order
from dragoman.engines.request import Hypothesis, Ids, Request, Search
from dragoman.engines.search import Beam, advance
from dragoman.engines.torch_decoder import TorchDecoder, aligning
from dragoman.machine import after_fork
from dragoman.models.model import Model
from dragoman.networks.build import restore_network
from dragoman.networks.network import Attention, Network, pad

Result = TypeVar("Result")
_SEARCHED_ROWS, _FORCED_ROWS, _INSPECTED_ROWS = 256, 64, 32


@dataclass
class _ThreadPool:
    """After a fork, PyTorch would wait for ever for its pool of threads. One thread needs no pool."""

    is_started: bool = False
    is_lost: bool = False

    def use(self, threads: int) -> None:
        self.is_started |= threads > 1
        torch.set_num_threads(1 if self.is_lost else threads)

    def abandon(self) -> None:
        if self.is_started:
            self.is_lost = True
            self.use(1)


_THREAD_POOL = _ThreadPool()
after_fork(_THREAD_POOL.abandon)


class TorchEngine:
    name = "torch"
    has_threads = False

    def __init__(self, model: Model, threads: int, device: str | None = None) -> None:
        _THREAD_POOL.use(threads)
        self.model, self.frame = model, model.frame()
        self.device = choose_device(device)
        self._size = BatchSize.on(self.device.type)
        try:
            self.network = network_of(model).to(self.device).eval()
        except RuntimeError as error:
            raise too_little_memory(model.name) if is_out_of_memory(error) else error from None

    def search(self, requests: Sequence[Request], search: Search) -> list[list[Hypothesis]]:
        def run(batch: list[int]) -> list[list[Hypothesis]]:
            beams = [Beam(requests[index], search, self.model) for index in batch]
            room = sum(beam.width for beam in beams), 1 + max(beam.limit for beam in beams)
            may_widen = any(beam.request.required for beam in beams)
            decoder = TorchDecoder(
                self.network, self.frame.start, self.model.heads, None if may_widen else room
            )
            advance(decoder, [], beams)
            while going := [beam for beam in beams if beam.paths]:
                advance(decoder, going)
            return [beam.best() for beam in beams]

        lengths = [len(one.source) for one in requests]
        return self._in_batches(run, lengths, max(1, _SEARCHED_ROWS // search.beam))

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        heads = self.model.heads

        def read(features: Tensor, attention: Attention, target: Ids) -> Forced:
            outputs = self.frame.decoder_outputs(target)
            log_p = self.network.logits(features).log_softmax(-1)[range(len(outputs)), outputs]
            aligned = aligning(attention, heads)[0].cpu().numpy() if heads else None
            return Forced(log_p.cpu().numpy(), aligned, features.cpu().numpy() if states else None)

        return self._forced(read, sources, targets, bool(heads))

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        def read(features: Tensor, _: Attention, __: Ids) -> np.ndarray:
            return self.network.logits(features[-1]).log_softmax(-1).cpu().numpy()

        return self._forced(read, sources, targets, attention=False)

    def inspect(
        self, sources: Sequence[Ids], targets: Sequence[Ids], predicts: bool = False
    ) -> Iterator[Inspection]:
        def read(features: Tensor, attention: Attention, _: Ids) -> Inspection:
            log_p = self.network.logits(features).log_softmax(-1).cpu().numpy() if predicts else None
            return Inspection({kind: found[0].cpu().numpy() for kind, found in attention.items()}, log_p)

        for start in range(0, len(sources), _INSPECTED_ROWS):
            some = slice(start, start + _INSPECTED_ROWS)
            yield from self._forced(read, sources[some], targets[some], attention=True)

    def _forced(
        self,
        read: Callable[[Tensor, Attention, Ids], Result],
        sources: Sequence[Ids],
        targets: Sequence[Ids],
        attention: bool,
    ) -> list[Result]:
        """Leads the decoder through each target. `read` gets its features and attention, without padding."""

        def run(batch: list[int]) -> list[Result]:
            memory, state = self.network.encode(*pad([sources[i] for i in batch], self.device), attention)
            inputs, _ = pad([self.frame.decoder_inputs(targets[i]) for i in batch], self.device)
            features, _, found = self.network.decode(inputs, memory, state, attention)
            results = []
            for row, index in enumerate(batch):
                s, t = len(sources[index]), len(targets[index]) + 1
                sizes = {"encoder": (s, s), "decoder": (t, t), "cross": (t, s)}
                own = {k: every[row, None, ..., : sizes[k][0], : sizes[k][1]] for k, every in found.items()}
                results.append(read(features[row, :t], own, targets[index]))
            return results

        for source, target in zip(sources, targets, strict=True):
            check_ids(self.model, source, target)
        return self._in_batches(run, list(map(max, map(len, sources), map(len, targets))), _FORCED_ROWS)

    @torch.inference_mode()
    def _in_batches(
        self, run: Callable[[list[int]], list[Result]], lengths: list[int], most_rows: int
    ) -> list[Result]:
        def run_all() -> list[Result]:
            batches = list(
                batches_by_length(lengths, self._size.of(32 * most_rows), self._size.of(most_rows))
            )
            return in_first_order(batches, map(run, batches))

        return self._size.fitted(run_all)


def network_of(model: Model) -> Network:
    weights = model.read_weights()
    try:
        return restore_network(model.config.network, len(model.source), len(model.target), weights)
    except RuntimeError as error:
        raise model.damaged("its weights do not fit its config") from error


def choose_device(name: str | None) -> torch.device:
    """The device named, or else the best that is present."""
    present = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    kind, number = device_among(name, present)
    return torch.device(kind) if number is None else torch.device(kind, number)
