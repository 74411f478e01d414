"""The native engine: a model's packed weights, and the threads that work with them."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from dragoman.cache import stamp
from dragoman.engines.engine import Forced, Inspection, batches_by_length, check_ids, in_first_order
from dragoman.engines.native.cache import slot_shape
from dragoman.engines.native.compiler.machine_code import source_digest
from dragoman.engines.native.compiler.processors import Processor, chosen_processor
from dragoman.engines.native.decoder import NativeDecoder
from dragoman.engines.native.packing import PackedWeights, pack
from dragoman.engines.native.store import Arrays, aligned, digest, stored
from dragoman.engines.native.workers import Workers
from dragoman.engines.request import Hypothesis, Ids, Request, Search
from dragoman.engines.search import Beam
from dragoman.machine import release_memory
from dragoman.models.model import Model
from dragoman.networks.config import TransformerConfig

log = logging.getLogger(__name__)

Result = TypeVar("Result")
_FORCED_TOKENS = 288  # In one pass through given targets.
# What a batch's sources may take of a thread's cache. Their translations take about as much again.
_BATCH_HALVES, _LEAST_BATCH_TOKENS = 5_500_000, 900


class NativeEngine:
    name = "native"

    def __init__(self, model: Model, threads: int, weights: PackedWeights | None = None) -> None:
        self.model, self.threads = model, threads
        self.has_threads = threads > 1
        self.weights = weights or packed_weights(model, chosen_processor())
        tokens = max(_LEAST_BATCH_TOKENS, _BATCH_HALVES // math.prod(slot_shape(self.weights.config)))
        self._workers = Workers(threads, tokens, partial(NativeDecoder, model, self.weights))

    def search(self, requests: Sequence[Request], search: Search) -> list[list[Hypothesis]]:
        return self._workers.search([Beam(request, search, self.model) for request in requests])

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        return self._in_batches(partial(NativeDecoder.force, states=states), sources, targets)

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self._in_batches(NativeDecoder.predict, sources, targets)

    def inspect(
        self, sources: Sequence[Ids], targets: Sequence[Ids], predicts: bool = False
    ) -> Iterator[Inspection]:
        decoder = NativeDecoder(self.model, self.weights, shows_all=True)
        for source, target in zip(sources, targets, strict=True):
            check_ids(self.model, source, target)
            yield decoder.inspect(source, target, predicts)

    def _in_batches(
        self, work: Callable[..., list[Result]], sources: Sequence[Ids], targets: Sequence[Ids]
    ) -> list[Result]:
        pairs = list(zip(sources, targets, strict=True))
        for pair in pairs:
            check_ids(self.model, *pair)
        lengths = [max(len(source), len(target) + 1) for source, target in pairs]
        batches = list(batches_by_length(lengths, _FORCED_TOKENS, -(-len(pairs) // self.threads)))
        tasks = [
            partial(work, sources=[sources[i] for i in batch], targets=[targets[i] for i in batch])
            for batch in batches
        ]
        return in_first_order(batches, self._workers.run(tasks))


def packed_weights(model: Model, processor: Processor) -> PackedWeights:
    """Those of a model that lies in files are kept, and are worth a shortlist. Others may be in training."""
    config = model.config.network
    assert isinstance(config, TransformerConfig)
    if not model.files:
        return PackedWeights(config, processor, aligned(pack(model, processor)[0]))

    def make() -> Arrays:
        from dragoman.engines.native.shortlist import with_shortlist

        log.info("Preparing %s for this processor, which takes a few seconds the first time.", model.name)
        arrays, output, bias = pack(model, processor)
        weights = PackedWeights(config, processor, arrays)
        return with_shortlist(weights, output, bias, model, NativeEngine(model, 1, weights))

    stamps = stamp(model.files)
    name = f"models/{digest(model.files[0].resolve(), processor.name)}"
    arrays = stored(name, digest(stamps, config, source_digest()), make)
    release_memory()
    return PackedWeights(config, processor, arrays)
