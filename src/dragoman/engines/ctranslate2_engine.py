"""The fast engine: Transformers in int8 on CTranslate2, with one replica for each core."""

import ctypes
import math
import os
import threading
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

import ctranslate2
import numpy as np

from dragoman.engines.conversion_cache import converted
from dragoman.engines.engine import Hypothesis, Ids, Search, batches_by_length, length_limit
from dragoman.machine import after_fork
from dragoman.models.model import Model
from dragoman.text.subwords import END

_BATCH_ROWS, _BATCH_TOKENS = 32, 1024
_SCORED_TOKENS = 160  # Scoring holds the logits of all its tokens at once, and is slower once they are many.
_ENGINES: "WeakSet[CTranslate2Engine]" = WeakSet()


@after_fork
def _abandon_threads() -> None:
    for engine in _ENGINES:
        engine.abandon_threads()


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum())


class CTranslate2Engine:
    name = "ctranslate2"

    def __init__(self, model: Model, threads: int, quantization: str = "int8") -> None:
        self.model, self.frame, self.replicas = model, model.frame(), threads
        self._quantization = quantization
        self._loading = threading.Lock()
        self._loaded: Any = self._load()
        _ENGINES.add(self)

    def search(
        self,
        sources: Sequence[Ids],
        search: Search,
        attention: bool = False,
        prefix: Sequence[int] = (),
        beginnings: Sequence[Ids] = (),
    ) -> list[list[Hypothesis]]:
        given = [[*prefix, *ids] for ids in beginnings or [[]] * len(sources)]
        limits = [len(ids) + length_limit(source) for ids, source in zip(given, sources, strict=True)]
        results = self._translate(
            sources,
            given if any(given) else None,
            limits,
            beam_size=search.beam,
            # Leaving a prefix out of the lengths may change the order, so then the whole beam is needed.
            num_hypotheses=search.beam if any(given) else search.n_best,
            length_penalty=search.length_penalty,
            min_decoding_length=len(prefix) + 1,
            return_scores=True,
            return_attention=attention,
        )
        found = [
            [
                self._hypothesis(result, rank, slice(len(prefix), limit), len(ids), search)
                for rank in range(len(result.hypotheses))
            ]
            for result, ids, limit in zip(results, given, limits, strict=True)
        ]
        return [sorted(beam, key=lambda one: -one.score)[: search.n_best] for beam in found]

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        pending: dict[int, Any] = {}
        lengths = [max(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
        for batch in batches_by_length(lengths, _SCORED_TOKENS, _BATCH_ROWS):
            queued = self._translator.score_batch(
                [self.model.source.pieces_of(sources[index]) for index in batch],
                [self.model.target.pieces_of(targets[index]) for index in batch],
                max_input_length=0,
                asynchronous=True,
            )
            pending.update(zip(batch, queued, strict=True))
        return [np.array(pending[index].result().log_probs, np.float32) for index in range(len(sources))]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        options = {"beam_size": 1, "min_decoding_length": 0, "return_logits_vocab": True}
        results = self._translate(sources, targets, [len(ids) + 1 for ids in targets], **options)
        steps = (one.logits[0][len(ids)] for one, ids in zip(results, targets, strict=True))
        return [_log_softmax(np.array(step)[: len(self.model.target)]) for step in steps]

    def attend(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        # Scoring reports no attention, so this is a greedy search that is left no choice.
        whole = [self.frame.decoder_outputs(ids) for ids in targets]
        options = {"beam_size": 1, "min_decoding_length": 0, "return_attention": True}
        results = self._translate(sources, whole, list(map(len, whole)), **options)
        return [
            np.array(one.attention[0][: len(ids)], np.float32)
            for one, ids in zip(results, whole, strict=True)
        ]

    def abandon_threads(self) -> None:
        """A forked process has CTranslate2's queue but not the threads that serve it, so it loads anew."""
        # Freeing the old translator would wait for those threads for ever, so it is never freed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._loaded))
        self._loading, self._loaded = threading.Lock(), None

    @property
    def _translator(self) -> Any:
        with self._loading:
            if self._loaded is None:
                self._loaded = self._load()
            return self._loaded

    def _load(self) -> Any:
        try:
            return self._open(afresh=False)
        except (RuntimeError, ValueError, MemoryError):  # The cached copy is damaged; the model may be whole.
            return self._open(afresh=True)

    def _open(self, afresh: bool) -> Any:
        with converted(self.model, self._quantization, afresh) as folder:
            # As bytes, since a path need not be UTF-8.
            return ctranslate2.Translator(os.fsencode(folder), inter_threads=self.replicas, intra_threads=1)

    def _translate(
        self, sources: Sequence[Ids], prefixes: Sequence[Ids] | None, limits: list[int], **options: Any
    ) -> list[Any]:
        """One call for each batch, since a call has a single length limit. All are queued at once."""
        pending: dict[int, Any] = {}
        rows = min(_BATCH_ROWS, math.ceil(len(sources) / self.replicas))
        for batch in batches_by_length(list(map(len, sources)), _BATCH_TOKENS, rows):
            queued = self._translator.translate_batch(
                [self.model.source.pieces_of(sources[index]) for index in batch],
                [self.model.target.pieces_of(prefixes[index]) for index in batch] if prefixes else None,
                max_input_length=0,
                max_decoding_length=max(limits[index] for index in batch),
                return_end_token=True,
                asynchronous=True,
                **options,
            )
            pending.update(zip(batch, queued, strict=True))
        return [pending[index].result() for index in range(len(sources))]

    def _hypothesis(self, result: Any, rank: int, own: slice, given: int, search: Search) -> Hypothesis:
        """The `own` tokens. CTranslate2 charges nothing for those that were `given`, but counts them."""
        length = len(result.hypotheses[rank])
        score = result.scores[rank] * (length / (length - given)) ** search.length_penalty
        pieces = result.hypotheses[rank][own]
        complete = pieces[-1] == END
        ids = self.model.target.ids(pieces[:-1] if complete else pieces)
        attention = None
        if result.attention:
            rows = result.attention[rank][own]
            attention = np.array(rows if complete else [*rows, rows[-1]], np.float32)
        return Hypothesis(ids, score, complete, attention)
