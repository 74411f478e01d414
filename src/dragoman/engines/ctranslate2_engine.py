"""The fast engine: Transformers in int8 on CTranslate2, with one replica for each core, or on a GPU."""

import ctypes
import logging
import math
import os
import threading
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any
from weakref import WeakSet

import ctranslate2
import numpy as np

from dragoman.engines.conversion_cache import converted
from dragoman.engines.devices import BatchSize, Device, device_among, is_automatic
from dragoman.engines.engine import Hypothesis, Ids, Search, batches_by_length, length_limit
from dragoman.engines.shortlist import suits_shortlist
from dragoman.errors import Advice, DragomanError
from dragoman.machine import after_fork
from dragoman.models.model import Model
from dragoman.text.subwords import END

log = logging.getLogger(__name__)

_GPU_TYPES = "int8_float16", "float16", "int8_float32", "float32"  # The fastest first.
_GPU_REPLICAS = 2  # They share one copy of the weights, and one computes while the other waits for the host.
_BATCH_ROWS, _BATCH_TOKENS = 32, 640
_GREEDY_ROWS, _GREEDY_TOKENS = 128, 2048  # With one hypothesis each, more sentences make a product as large.
_SCORED_TOKENS = 160  # Scoring holds the logits of all its tokens at once, and is slower once they are many.
_ENGINES: "WeakSet[CTranslate2Engine]" = WeakSet()


@after_fork
def _abandon_threads() -> None:
    for engine in _ENGINES:
        engine.abandon_threads()


def _on_host(logits: Any) -> np.ndarray:
    return np.array(logits.to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32))


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum())


class CTranslate2Engine:
    name = "ctranslate2"

    def __init__(
        self, model: Model, threads: int, quantization: str = "int8", device: str | None = None
    ) -> None:
        self.model, self.frame, self._threads = model, model.frame(), threads
        gpus = 0 if device == "cpu" else ctranslate2.get_cuda_device_count()
        self.device = device_among(device, {"cuda": gpus, "cpu": 1})
        self._may_leave_device, self._size = is_automatic(device), BatchSize.on(self.device.kind)
        self._quantization = quantization
        self._loading = threading.Lock()
        self._loaded: Any = self._load()
        _ENGINES.add(self)

    @property
    def replicas(self) -> int:
        return self._threads if self.device.kind == "cpu" else min(self._threads, _GPU_REPLICAS)

    @property
    def busy_rows(self) -> int | None:
        """How many sentences give every replica a batch, if there are several to keep busy."""
        return self.replicas * self._size.of(_BATCH_ROWS) if self.replicas > 1 else None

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
            suppress_sequences=[[piece] for piece in self.model.target.pieces_of(search.barred)] or None,
            return_scores=True,
            return_attention=attention,
            use_vmap=suits_shortlist(sources, self.model),  # It does nothing where the model has none.
        )
        found = [
            [
                self._hypothesis(*one, slice(len(prefix), limit), len(ids), search)
                for one in zip_longest(result.hypotheses, result.scores, result.attention)
            ]
            for result, ids, limit in zip(results, given, limits, strict=True)
        ]
        return [sorted(beam, key=lambda one: -one.score)[: search.n_best] for beam in found]

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        def queue(batch: list[int]) -> Any:
            return self._translator.score_batch(
                [self.model.source.pieces_of(sources[index]) for index in batch],
                [self.model.target.pieces_of(targets[index]) for index in batch],
                max_input_length=0,
                asynchronous=True,
            )

        lengths = [max(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
        return [
            np.array(one.log_probs, np.float32) for one in self._in_batches(queue, lengths, _SCORED_TOKENS)
        ]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        options = {"beam_size": 1, "min_decoding_length": 0, "return_logits_vocab": True}
        results = self._translate(sources, targets, [len(ids) + 1 for ids in targets], **options)
        steps = (one.logits[0][len(ids)] for one, ids in zip(results, targets, strict=True))
        return [_log_softmax(_on_host(step)[: len(self.model.target)]) for step in steps]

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
        """A GPU may be present and yet unusable: its libraries are missing, it is full, or this is a fork."""
        if self.device.kind != "cpu":
            try:
                translator = self._open(afresh=False)
                translator.translate_batch([[END]], max_decoding_length=1)  # Its libraries load at first use.
                return translator
            except (RuntimeError, ValueError) as error:
                cause = f"CTranslate2 cannot run {self.model.name} on the GPU: {str(error).rstrip('.')}."
                if not self._may_leave_device:
                    raise DragomanError(cause, Advice("Use {device:cpu} or {engine:torch}.")) from error
                log.warning("%s It runs on the CPU.", cause)
                self.device, self._size = Device("cpu"), BatchSize.on("cpu")
        try:
            return self._open(afresh=False)
        except (RuntimeError, ValueError, MemoryError):  # The cached copy is damaged; the model may be whole.
            return self._open(afresh=True)

    def _open(self, afresh: bool) -> Any:
        with converted(self.model, self._quantization, afresh) as folder:
            return ctranslate2.Translator(
                os.fsencode(folder),  # As bytes, since a path need not be UTF-8.
                device=self.device.kind,
                device_index=self.device.number or 0,
                compute_type=self._compute_type(),
                inter_threads=self.replicas,
                intra_threads=1,
            )

    def _compute_type(self) -> str:
        if self.device.kind == "cpu" or self._quantization != "int8":
            return "default"
        supported = ctranslate2.get_supported_compute_types(self.device.kind, self.device.number or 0)
        overflows = getattr(self.model.config.network, "norm", None) == "rms"  # T5's numbers pass 65,504.
        return next(one for one in _GPU_TYPES if one in supported and not (overflows and "float16" in one))

    def _translate(
        self, sources: Sequence[Ids], prefixes: Sequence[Ids] | None, limits: list[int], **options: Any
    ) -> list[Any]:
        """One call for each batch, since a call has a single length limit."""

        def queue(batch: list[int]) -> Any:
            return self._translator.translate_batch(
                [self.model.source.pieces_of(sources[index]) for index in batch],
                [self.model.target.pieces_of(prefixes[index]) for index in batch] if prefixes else None,
                max_input_length=0,
                max_decoding_length=max(limits[index] for index in batch),
                return_end_token=True,
                asynchronous=True,
                **options,
            )

        beam, usual = options["beam_size"], Search.checked(model=self.model).beam
        tokens = _BATCH_TOKENS * min(beam, usual) // beam  # A wider beam then takes no more memory.
        size = (_GREEDY_TOKENS, _GREEDY_ROWS) if beam == 1 and not prefixes else (tokens, _BATCH_ROWS)
        return self._in_batches(queue, list(map(len, sources)), *size)

    def _in_batches(
        self, queue: Callable[[list[int]], Any], lengths: list[int], tokens: int, most_rows: int = _BATCH_ROWS
    ) -> list[Any]:
        """All are queued at once, and there are enough for every replica."""

        def run_all() -> list[Any]:
            pending: dict[int, Any] = {}
            rows = min(self._size.of(most_rows), math.ceil(len(lengths) / self.replicas))
            for batch in batches_by_length(lengths, self._size.of(tokens), rows):
                pending.update(zip(batch, queue(batch), strict=True))
            return [pending[index].result() for index in range(len(lengths))]

        return self._size.fitted(run_all)

    def _hypothesis(
        self, pieces: list[str], score: float, rows: Any, own: slice, given: int, search: Search
    ) -> Hypothesis:
        """The `own` tokens. CTranslate2 charges nothing for those that were `given`, but counts them."""
        score *= (len(pieces) / (len(pieces) - given)) ** search.length_penalty
        pieces = pieces[own]
        complete = pieces[-1] == END
        ids = self.model.target.ids(pieces[:-1] if complete else pieces)
        attention = None
        if rows:
            rows = rows[own]
            attention = np.array(rows if complete else [*rows, rows[-1]], np.float32)
        return Hypothesis(ids, score, complete, attention)
