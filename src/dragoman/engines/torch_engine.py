"""The engine that runs every family, and can show all of a network's attention."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from dragoman.engines.devices import BatchSize, device_among, is_out_of_memory, too_little_memory
from dragoman.engines.engine import Hypothesis, Ids, Search, batches_by_length, length_limit
from dragoman.engines.search import beam_search
from dragoman.machine import after_fork
from dragoman.models.model import Model
from dragoman.networks.build import restore_network
from dragoman.networks.network import Attention, Network, pad

Result = TypeVar("Result")


@dataclass(frozen=True)
class Inspection:
    """All that a network did on one pair. Decoder row t is the step that produced target token t."""

    attention: dict[str, np.ndarray]
    """Those of "encoder" [L, H, S, S], "decoder" [L, H, T, T] and "cross" [L, H, T, S] that exist."""
    log_probabilities: np.ndarray
    """[T, V]"""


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

    def __init__(self, model: Model, threads: int, device: str | None = None) -> None:
        _THREAD_POOL.use(threads)
        self.model, self.frame = model, model.frame()
        self.device = choose_device(device)
        self._size = BatchSize.on(self.device.type)
        try:
            self.network = network_of(model).to(self.device).eval()
        except RuntimeError as error:
            raise too_little_memory(model.name) if is_out_of_memory(error) else error from None

    def search(
        self,
        sources: Sequence[Ids],
        search: Search,
        attention: bool = False,
        prefix: Sequence[int] = (),
        beginnings: Sequence[Ids] = (),
    ) -> list[list[Hypothesis]]:
        def run(batch: list[Ids], begun: list[Ids]) -> list[list[Hypothesis]]:
            limits = list(map(length_limit, batch))
            start, end = self.frame.start, self.frame.end
            return beam_search(
                self.network,
                batch,
                search,
                start=start,
                end=end,
                limits=limits,
                prefix=prefix,
                beginnings=begun,
            )

        found = self._in_batches(run, sources, beginnings or [[]] * len(sources), max(1, 256 // search.beam))
        if not attention or self.model.heads is None:
            return found
        pairs = [(source, one.ids) for source, best in zip(sources, found, strict=True) for one in best]
        matrices = iter(self.attend([source for source, _ in pairs], [[*prefix, *ids] for _, ids in pairs]))
        return [[replace(one, attention=next(matrices)[len(prefix) :]) for one in best] for best in found]

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        def run(batch: list[Ids], given: list[Ids]) -> list[np.ndarray]:
            features, _ = self._force(batch, given)
            outputs = [self.frame.decoder_outputs(ids) for ids in given]
            return [
                self.network.logits(row[: len(ids)]).log_softmax(-1)[range(len(ids)), ids].cpu().numpy()
                for row, ids in zip(features, outputs, strict=True)
            ]

        return self._in_batches(run, sources, targets)

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        def run(batch: list[Ids], given: list[Ids]) -> list[np.ndarray]:
            features, _ = self._force(batch, given)
            last = features[range(len(given)), list(map(len, given))]
            return list(self.network.logits(last).log_softmax(-1).cpu().numpy())

        return self._in_batches(run, sources, targets)

    def attend(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        heads = self.model.required_heads()
        return self.cross_attention(
            sources, targets, lambda every: every[heads.layer, list(heads.heads)].mean(0)
        )

    def cross_attention(
        self, sources: Sequence[Ids], targets: Sequence[Ids], keep: Callable[[np.ndarray], Result]
    ) -> list[Result]:
        """For each pair, what `keep` makes of the attention of every layer and head, [L, H, T, S]."""

        def run(batch: list[Ids], given: list[Ids]) -> list[Result]:
            cross = self._force(batch, given, attention=True)[1]["cross"].cpu().numpy()
            rows = zip(cross, batch, given, strict=True)
            return [keep(row[:, :, : len(target) + 1, : len(source)]) for row, source, target in rows]

        return self._in_batches(run, sources, targets)

    @torch.inference_mode()
    def inspect(self, source: Ids, target: Ids) -> Inspection:
        features, attention = self._force([source], [target], attention=True)
        log_probabilities = self.network.logits(features[0]).log_softmax(-1).cpu().numpy()
        return Inspection(
            {kind: found[0].cpu().numpy() for kind, found in attention.items()}, log_probabilities
        )

    def _force(
        self, sources: list[Ids], targets: list[Ids], attention: bool = False
    ) -> tuple[Tensor, Attention]:
        """Lead the decoder through given targets."""
        memory, state = self.network.encode(*pad(sources, self.device), attention)
        inputs, _ = pad([self.frame.decoder_inputs(ids) for ids in targets], self.device)
        features, _, found = self.network.decode(inputs, memory, state, attention)
        return features, found

    @torch.inference_mode()
    def _in_batches(
        self,
        run: Callable[[list[Ids], list[Ids]], list[Result]],
        sources: Sequence[Ids],
        targets: Sequence[Ids],
        most_rows: int = 64,
    ) -> list[Result]:
        lengths = [max(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]

        def run_all() -> list[Result]:
            results: dict[int, Result] = {}
            for batch in batches_by_length(lengths, self._size.of(32 * most_rows), self._size.of(most_rows)):
                found = run([sources[i] for i in batch], [targets[i] for i in batch])
                results.update(zip(batch, found, strict=True))
            return [results[index] for index in range(len(sources))]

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
