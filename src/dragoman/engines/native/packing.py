"""A Transformer's weights as the kernels take them: rounded, padded with zeros, and in the order of reading.

Every constant scale is folded into a neighbouring weight, and a sublayer's first matrices are joined.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from dragoman.engines.native.compiler.language import LANES
from dragoman.engines.native.compiler.processors import Processor
from dragoman.engines.native.kernels.attention import Heads
from dragoman.engines.native.kernels.functions import LOWEST
from dragoman.engines.native.kernels.inputs import Norm, Rounded
from dragoman.engines.native.kernels.products import Linear
from dragoman.engines.native.rounding import BLOCK, balancing_factors, padded, rounded_for_lookup
from dragoman.engines.native.store import Arrays
from dragoman.models.model import CheckedWeights, Model
from dragoman.networks.config import TransformerConfig
from dragoman.networks.position_tables import relative_buckets

Part = TypeVar("Part", Linear, Rounded)


@dataclass(frozen=True)
class PackedWeights:
    config: TransformerConfig
    processor: Processor
    arrays: Arrays

    def part(self, kind: type[Part], name: str) -> Part:
        return kind(*(self.arrays[f"{name}.{field}"] for field in kind._fields))

    def norm(self, name: str) -> Norm:
        epsilon = np.array([self.config.norm_epsilon], np.float32)
        return Norm(self.arrays[f"{name}.gain"], self.arrays.get(f"{name}.bias"), self.config.width, epsilon)

    @property
    def has_shortlist(self) -> bool:
        return "estimate.panels" in self.arrays


def heads_of(config: TransformerConfig) -> Heads:
    return Heads(config.heads, config.key_width + -config.key_width % LANES)


def output_scale(config: TransformerConfig) -> float:
    return config.width**-0.5 if config.scale_output else 1.0


def in_blocks(width: int) -> int:
    return width + -width % BLOCK


def named(name: str, part: Any) -> Iterator[tuple[str, np.ndarray]]:
    return ((f"{name}.{field}", array) for field, array in part._asdict().items())


def pack(model: Model, processor: Processor) -> tuple[Arrays, np.ndarray, np.ndarray]:
    """All the arrays, and apart from them the output layer's matrix and bias before they were rounded."""
    packer = _Packer(model, processor)
    packer.stacks()
    output, bias = packer.tables()
    packer.weights.check_all_taken()
    return packer.arrays, output, bias


class _Packer:
    def __init__(self, model: Model, processor: Processor) -> None:
        assert isinstance(model.config.network, TransformerConfig)
        self.model, self.config, self.processor = model, model.config.network, processor
        self.weights, self.arrays = CheckedWeights(model), Arrays()

    def stacks(self) -> None:
        config = self.config
        for side, depth in (("encoder", config.encoder_layers), ("decoder", config.decoder_layers)):
            for layer in (f"{side}.{number}" for number in range(depth)):
                self._attention(f"{layer}.self", ["query", "key", "value"])
                if side == "decoder":
                    self._attention(f"{layer}.cross", ["query"])
                self._feed_forward(layer)
            if config.positions == "relative":
                table = self.weights.take(f"{side}_positions.table", config.relative_buckets, config.heads)
                buckets = relative_buckets(len(table), config.relative_max_distance, side == "encoder")
                self.arrays[f"{side}.bias"] = padded(table[buckets], 1, LANES)
        layers = [f"decoder.{number}.cross" for number in range(config.decoder_layers)]
        self._after_norm(
            "encoder_norm" if config.norm_position == "pre" else None,
            {f"{name}.memory": self._into_heads(name, ["key", "value"]) for name in layers},
        )

    def tables(self) -> tuple[np.ndarray, np.ndarray]:
        config, take, size = self.config, self.weights.take, len(self.model.target)
        scale = config.width**0.5 if config.scale_embeddings else 1.0
        target = take("target_embedding.weight", size, config.width)
        start = [take("start", config.width)[None]] if config.fixed_start else []  # As one more token.
        self._embedding("target", [target, *start], scale)
        if not config.share_embeddings:
            source = take("source_embedding.weight", len(self.model.source), config.width)
            self._embedding("source", [source], scale)
        elif len(self.model.source) > size:
            raise self.weights.misfit()

        output = target if config.tie_output else take("output_embedding.weight", size, config.width)
        output = output - output.mean(0)  # A softmax does not see what all tokens share, but rounding would.
        factors = np.ones(config.width, np.float32)
        if config.norm_position == "pre":
            factors = balancing_factors(self._norm("decoder_norm")[: config.width], output)
        output *= factors
        self.arrays["output.factors"] = padded(output_scale(config) / factors, 0)
        bias = take("output_bias", size) if config.output_bias else np.zeros(size, np.float32)
        bias = padded(bias, 0, filling=LOWEST)
        self.arrays.update(named("output", Linear.of(output, bias, self.processor)))
        return output, bias

    def _embedding(self, name: str, tables: list[np.ndarray], scale: float) -> None:
        whole, steps = (np.concatenate(parts) for parts in zip(*map(rounded_for_lookup, tables), strict=True))
        self.arrays.update(named(name, Rounded(whole, steps * scale)))

    def _attention(self, name: str, parts: list[str]) -> None:
        config = self.config
        self._after_norm(f"{name}_residual.norm", {f"{name}.input": self._into_heads(name, parts)})
        matrix, bias = self._read(f"{name}_attention.output", config.width, config.heads * config.key_width)
        self._linear(f"{name}.output", self._by_heads(matrix.T).T, bias)

    def _feed_forward(self, layer: str) -> None:
        config, name = self.config, f"{layer}.feed_forward"
        parts = ["hidden", "gated"] if config.gated else ["hidden"]
        first = _joined([self._read(f"{name}.{part}", config.feed_forward, config.width) for part in parts])
        self._after_norm(f"{layer}.feed_residual.norm", {f"{layer}.feed.input": first})
        self._linear(f"{layer}.feed.output", *self._read(f"{name}.output", config.width, config.feed_forward))

    def _into_heads(self, name: str, parts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        config, found = self.config, []
        for part in parts:
            matrix, bias = self._read(
                f"{name}_attention.{part}", config.heads * config.key_width, config.width
            )
            scale = config.key_width**-0.5 if part == "query" and config.scale_attention else 1.0
            found.append((self._by_heads(matrix * scale), self._by_heads(bias * scale)))
        return _joined(found)

    def _by_heads(self, array: np.ndarray) -> np.ndarray:
        heads = array.reshape(self.config.heads, self.config.key_width, *array.shape[1:])
        return padded(heads, 1, LANES).reshape(-1, *array.shape[1:])

    def _after_norm(self, norm: str | None, linears: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
        """A norm that only these matrices read is balanced with them."""
        factors = np.ones(self.config.width, np.float32)
        gain = self._norm(norm) if norm else None
        if gain is not None and self.config.norm_position == "pre":
            matrices = np.concatenate([matrix for matrix, _ in linears.values()])
            factors = balancing_factors(gain[: len(factors)], matrices)
            for name in {f"{norm}.gain", f"{norm}.bias"} & self.arrays.keys():
                self.arrays[name] = self.arrays[name] * padded(1 / factors, 0)
        for name, (matrix, bias) in linears.items():
            self._linear(name, matrix * factors, bias)

    def _linear(self, name: str, matrix: np.ndarray, bias: np.ndarray) -> None:
        self.arrays.update(named(name, Linear.of(matrix, padded(bias, 0), self.processor)))

    def _norm(self, name: str) -> np.ndarray:
        """Gives its gain."""
        if self.config.norm == "layer":
            self.arrays[f"{name}.bias"] = padded(self.weights.take(f"{name}.bias", self.config.width), 0)
        self.arrays[f"{name}.gain"] = padded(self.weights.take(f"{name}.weight", self.config.width), 0)
        return self.arrays[f"{name}.gain"]

    def _read(self, name: str, outputs: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
        bias = (
            self.weights.take(f"{name}.bias", outputs) if self.config.bias else np.zeros(outputs, np.float32)
        )
        return self.weights.take(f"{name}.weight", outputs, inputs), bias


def _joined(linears: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    matrix, bias = (np.concatenate([padded(one, 0) for one in side]) for side in zip(*linears, strict=True))
    return matrix, bias
