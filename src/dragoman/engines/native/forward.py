"""The Transformer's forward pass, as networks/transformer.py has it, recorded on tapes of kernels.

A row is one token of one sentence, and rows of any sentences and positions may stand together. So the same
pass of the decoder serves a step of the search, with one row for each hypothesis, and a given translation,
with one for each of its tokens.
"""

from collections.abc import Callable

import numpy as np

from dragoman.engines.native.compiler.tape import Tape
from dragoman.engines.native.kernels.attention import Lists, attend, remember
from dragoman.engines.native.kernels.inputs import Activation, Norm, Rounded, Scaling, apply, embed, quantize
from dragoman.engines.native.kernels.products import Linear, multiply
from dragoman.engines.native.kernels.vocabulary import find_best, refine
from dragoman.engines.native.packing import PackedWeights, heads_of
from dragoman.engines.native.rounding import padded
from dragoman.engines.native.workspace import Workspace
from dragoman.networks.position_tables import sinusoids


class Forward:
    """Each method adds its kernels to `tape`. They read and write the arrays of a workspace."""

    def __init__(self, weights: PackedWeights, workspace: Workspace) -> None:
        self.weights, self.config, self.w = weights, weights.config, workspace
        self.tape, self.is_pre_norm = Tape(weights.processor), weights.config.norm_position == "pre"

    def encode(self) -> None:
        """Leaves the source in the cache, as each layer of the decoder will see it."""
        w, arrays = self.w, self.weights.arrays
        x = self._embed("target" if self.config.share_embeddings else "source")
        for number in range(self.config.encoder_layers):
            layer = f"encoder.{number}"
            self._self_attention(x, layer, w.source, w.cache[0], arrays.get("encoder.bias"))
            self._feed_forward(x, layer)
        memory = self._rounded(x, self.weights.norm("encoder_norm") if self.is_pre_norm else None)
        for number, cache in enumerate(w.cache):
            keys_values = self._linear(memory, f"decoder.{number}.cross.memory")
            self.tape.call(remember, keys_values, w.positions, w.source.items, cache)

    def decode(self) -> None:
        """From each row's token to its features."""
        w, x = self.w, self._embed("target")
        for number, cache in enumerate(w.cache):
            layer = f"decoder.{number}"
            self._self_attention(x, layer, w.past, cache, self.weights.arrays.get("decoder.bias"))
            self._cross_attention(x, layer, cache)
            self._feed_forward(x, layer)
        if self.is_pre_norm:
            self.tape.call(apply, x, self.weights.norm("decoder_norm"), x)

    def predict(self, is_exact: bool = False) -> None:
        """From features to logits and the likeliest tokens. Unless it `is_exact`, by the shortlist."""
        w, arrays = self.w, self.weights.arrays
        self.tape.call(apply, w.x, Scaling(arrays["output.factors"]), w.balanced)
        if self.weights.has_shortlist:
            if not is_exact:
                summary = self._linear(self._rounded(w.balanced), "summary")
                self._linear(self._rounded(summary), "estimate", w.logits)
            table, named = self.weights.part(Rounded, "output"), None if is_exact else w.named
            self.tape.call(refine, w.balanced, table, arrays["output.bias"], named, w.chosen, w.logits)
        else:
            self._linear(self._rounded(w.balanced), "output", w.logits)
        self.tape.call(find_best, w.logits, w.best)

    def _embed(self, table: str) -> np.ndarray:
        w, config = self.w, self.config
        waves = (
            None if config.positions == "relative" else padded(sinusoids(config.width, config.positions), 1)
        )
        self.tape.call(embed, w.tokens, w.positions, self.weights.part(Rounded, table), waves, w.x)
        return w.x

    def _self_attention(
        self, x: np.ndarray, layer: str, seen: Lists, cache: np.ndarray, bias: np.ndarray | None
    ) -> None:
        def f(y: np.ndarray) -> Rounded:
            queries, keys_values = np.split(y, [cache.shape[1] // 2], axis=1)
            self.tape.call(remember, keys_values, self.w.positions, seen.items, cache)
            return self._attend(f"{layer}.self", queries, seen, cache, bias)

        self._residual(x, f"{layer}.self", f)

    def _cross_attention(self, x: np.ndarray, layer: str, cache: np.ndarray) -> None:
        name = f"{layer}.cross"
        self._residual(x, name, lambda queries: self._attend(name, queries, self.w.source, cache, None))

    def _feed_forward(self, x: np.ndarray, layer: str) -> None:
        activation = Activation(self.config.activation, self.config.gated)
        self._residual(x, f"{layer}.feed", lambda hidden: self._rounded(hidden, activation))

    def _residual(self, x: np.ndarray, name: str, f: Callable[[np.ndarray], Rounded]) -> None:
        """Pre-norm: x + f(norm(x) W_in) W_out.  Post-norm: norm(x + f(x W_in) W_out)."""
        norm = self.weights.norm(f"{name}_residual.norm")
        y = f(self._linear(self._rounded(x, norm if self.is_pre_norm else None), f"{name}.input"))
        self._linear(y, f"{name}.output", x, adds=True)
        if not self.is_pre_norm:
            self.tape.call(apply, x, norm, x)

    def _attend(
        self, name: str, queries: np.ndarray, seen: Lists, cache: np.ndarray, bias: np.ndarray | None
    ) -> Rounded:
        w, (keys, values) = self.w, np.split(cache, 2, axis=1)
        heads, shown = heads_of(self.config), w.shown.get(name)
        self.tape.call(
            attend, queries, w.positions, seen, keys, values, bias, heads, w.scores, w.mixed, shown
        )
        return self._rounded(w.mixed)

    def _rounded(self, x: np.ndarray, f: Norm | Activation | None = None) -> Rounded:
        width = x.shape[1] // 2 if isinstance(f, Activation) and f.is_gated else x.shape[1]
        rounded = self.w.bytes_for(width)
        self.tape.call(quantize, x, f, rounded, self.tape.processor.zero, self.w.floats_for(width, "row")[0])
        return rounded

    def _linear(self, x: Rounded, name: str, y: np.ndarray | None = None, adds: bool = False) -> np.ndarray:
        linear = self.weights.part(Linear, name)
        y = self.w.floats_for(len(linear.bias), "product") if y is None else y
        assert (x.whole.shape[1] * y.shape[1], y.shape[1]) == (linear.panels.nbytes, len(linear.bias))
        self.tape.call(
            multiply, Rounded(x.whole.view(np.int32), x.steps), linear, y, adds, self.tape.processor
        )
        return y
