"""One thread's part of the engine: it puts rows into a workspace, runs a tape, and reads what came out."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice

import numpy as np

from dragoman.engines.engine import Forced, Inspection, Step
from dragoman.engines.native.cache import Cache
from dragoman.engines.native.compiler.tape import Tape
from dragoman.engines.native.forward import Forward
from dragoman.engines.native.packing import PackedWeights, output_scale
from dragoman.engines.native.rows import NAMED, PAST, SOURCE, Rows
from dragoman.engines.native.workspace import Room, Workspace
from dragoman.engines.request import Ids, Request
from dragoman.models.model import Model

_FIRST_ROOM = Room(rows=320, predictions=128, longest=128)
_PREDICTED_AT_ONCE = 48  # Tokens of given targets. Their logits then stay in the processor's cache.


class NativeDecoder:
    """Its callers have checked the ids and the lengths. It makes room for the rest, so no kernel overruns."""

    def __init__(self, model: Model, weights: PackedWeights, shows_all: bool = False) -> None:
        self._weights, self._config, self._size = weights, weights.config, len(model.target)
        self.start = self._size if self._config.fixed_start else model.frame().start
        self._end, self._cache, self._rows = model.target.end, Cache(self._config), Rows.of([])
        heads, every = model.required_heads(), np.eye(self._config.heads, dtype=np.float32)
        self._aligning = f"decoder.{heads.layer}.cross"
        shown = {name: every for names in self._sublayers().values() for name in names}
        self._shown = (
            shown if shows_all else {self._aligning: every[list(heads.heads)].mean(0, keepdims=True)}
        )
        self._w = Workspace(weights, _FIRST_ROOM, self._cache.halves, self._shown)
        self._tapes: dict[str, Tape] = {}

    def add(self, requests: Sequence[Request]) -> int:
        first = self._rows.size
        new = self._encoded([one.source for one in requests], [one.named for one in requests])
        self._rows = self._rows.followed_by(new)
        return first

    def step(self, parents: Ids, tokens: Ids, count: int) -> Step:
        self._rows = before = self._rows.taken(np.array(parents))
        self._rows = rows = before.extended(PAST, self._cache.slots(before.size, before))
        w = self._load(rows, tokens, before.lengths[PAST], predictions=rows.size)
        w.best.count[:] = count = min(count, w.best.tokens.shape[1] - 1)
        self._run("step", rows.size)
        return Step(
            w.best.tokens[: rows.size, :count].tolist(),
            w.best.log_probabilities[: rows.size, :count].tolist(),
            w.shown[self._aligning].weights[: rows.size, 0, : rows.lengths[SOURCE].max()].copy(),
            lambda row: w.logits[row, : self._size] - w.best.normalizers[row],
            self._state,
        )

    def clear(self) -> None:
        self._rows = Rows.of([])

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        rows = self._decoded(self._encoded(sources, [[] for _ in sources]), targets)
        attention = self._w.shown[self._aligning].weights[: rows.size, 0, : max(map(len, sources))].copy()
        features = self._state(slice(rows.size)) if states else None
        outputs = np.fromiter(chain(*([*ids, self._end] for ids in targets)), np.int32)
        log_probabilities = np.empty(rows.size, np.float32)
        for part, logits, normalizers in self._predictions(rows.extended(NAMED, outputs)):
            log_probabilities[part] = logits[range(len(logits)), outputs[part]] - normalizers
        ends = accumulate(len(ids) + 1 for ids in targets)
        parts = (slice(end - len(ids) - 1, end) for ids, end in zip(targets, ends, strict=True))
        return [
            Forced(
                log_probabilities[part],
                attention[part, : len(source)].copy(),
                None if features is None else features[part].copy(),
            )
            for source, part in zip(sources, parts, strict=True)
        ]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        rows = self._decoded(self._encoded(sources, [[] for _ in sources]), targets)
        last = np.cumsum([len(ids) + 1 for ids in targets]) - 1
        self._w.x[: len(last)] = self._w.x[last]
        return list(self._distributions(rows.taken(last)))

    def inspect(self, source: Ids, target: Ids, predicts: bool) -> Inspection:
        """For a decoder that `shows_all`."""

        def shown(kind: str, queries: int, keys: int) -> np.ndarray:
            layers = [self._w.shown[name].weights[:queries, :, :keys] for name in self._sublayers()[kind]]
            return np.array(layers).transpose(0, 2, 1, 3)

        sentence, steps = self._encoded([source], [[]]), len(target) + 1
        attention = {"encoder": shown("encoder", len(source), len(source))}
        rows = self._decoded(sentence, [target])
        attention |= {"decoder": shown("decoder", steps, steps), "cross": shown("cross", steps, len(source))}
        return Inspection(attention, self._distributions(rows) if predicts else None)

    def _state(self, rows: int | slice) -> np.ndarray:
        return self._w.x[rows, : self._config.width] * output_scale(self._config)

    def _encoded(self, sources: Sequence[Ids], named: list[Ids]) -> Rows:
        """A row for each source, with nothing in its past. Rows with the same source share its slots."""
        distinct = list(map(list, dict.fromkeys(map(tuple, sources))))
        slots = self._new_slots(distinct, self._rows)
        owners, positions = _owners_and_positions(distinct)
        self._load(Rows.of([([], own, []) for own in slots]).taken(owners), list(chain(*distinct)), positions)
        self._run("encode", len(owners))
        slots_of = dict(zip(map(tuple, distinct), slots, strict=True))
        if self._config.share_embeddings:  # A source's own tokens are named, to be copied.
            named = [[*source, *ids] for source, ids in zip(sources, named, strict=True)]
        return Rows.of([([], slots_of[tuple(one)], ids) for one, ids in zip(sources, named, strict=True)])

    def _decoded(self, sentences: Rows, targets: Sequence[Ids]) -> Rows:
        """Reads all the targets' tokens at once. Each has a row, which sees the slots up to its own."""
        read = [[self.start, *ids] for ids in targets]
        owners, positions = _owners_and_positions(read)
        rows = sentences.with_pasts(self._new_slots(read, self._rows, sentences)).taken(owners)
        rows.lengths[PAST] = positions + 1
        self._load(rows, list(chain(*read)), positions)
        self._run("decode", rows.size)
        return rows

    def _distributions(self, rows: Rows) -> np.ndarray:
        parts = self._predictions(rows, "exact")
        return np.concatenate([logits - normalizers[:, None] for _, logits, normalizers in parts])

    def _predictions(
        self, rows: Rows, tape: str = "predict"
    ) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """The logits and normalizers of the features that are in the workspace, a part at a time."""
        features = self._w.x[: rows.size].copy()
        for start in range(0, rows.size, _PREDICTED_AT_ONCE):
            some = rows.taken(part := slice(start, start + _PREDICTED_AT_ONCE))
            w = self._load(some, 0, 0, predictions=some.size)
            w.x[: some.size], w.best.count[:] = features[part], 1
            self._run(tape, some.size)
            yield part, w.logits[: some.size, : self._size], w.best.normalizers[: some.size]

    def _new_slots(self, sentences: Sequence[Ids], *in_use: Rows) -> list[Ids]:
        """One for each token."""
        slots = iter(self._cache.slots(sum(map(len, sentences)), *in_use).tolist())
        return [list(islice(slots, len(ids))) for ids in sentences]

    def _load(
        self, rows: Rows, tokens: Ids | int, positions: np.ndarray | int, predictions: int = 0
    ) -> Workspace:
        w, needed = self._w, Room(rows.size, predictions, rows.width)
        if w.cache is not self._cache.halves or any(map(int.__gt__, needed, w.room)):
            room = Room(
                *(has if needs <= has else needs * 3 // 2 for has, needs in zip(w.room, needed, strict=True))
            )
            self._w = w = Workspace(self._weights, room, self._cache.halves, self._shown)
            self._tapes = {}
        w.tokens[: rows.size], w.positions[: rows.size] = tokens, positions
        w.rows.items[:, : rows.size, : rows.width], w.rows.lengths[:, : rows.size] = rows
        return w

    def _run(self, name: str, rows: int) -> None:
        if name not in self._tapes:
            forward = Forward(self._weights, self._w)
            if name == "encode":
                forward.encode()
            if name in ("decode", "step"):
                forward.decode()
            if name in ("predict", "exact", "step"):
                forward.predict(is_exact=name == "exact")
            self._tapes[name] = forward.tape
        self._tapes[name].run(rows)

    def _sublayers(self) -> dict[str, list[str]]:
        encoder, decoder = range(self._config.encoder_layers), range(self._config.decoder_layers)
        return {
            "encoder": [f"encoder.{number}.self" for number in encoder],
            "decoder": [f"decoder.{number}.self" for number in decoder],
            "cross": [f"decoder.{number}.cross" for number in decoder],
        }


def _owners_and_positions(sentences: Sequence[Ids]) -> tuple[np.ndarray, ...]:
    """For each token, the number of its sentence and its place there."""
    lengths = np.array(list(map(len, sentences)))
    return (np.arange(lengths.max()) < lengths[:, None]).nonzero()
