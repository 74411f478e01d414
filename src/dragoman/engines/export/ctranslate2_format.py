"""Writing a Transformer in CTranslate2's format, from NumPy arrays alone."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec

from dragoman.engines.native.rounding import balancing_factors, rounded
from dragoman.models.model import CheckedWeights, Model
from dragoman.networks.config import TransformerConfig
from dragoman.networks.position_tables import sinusoids
from dragoman.text.subwords import END, UNKNOWN

_ACTIVATIONS = {
    "relu": common_spec.Activation.RELU,
    "gelu": common_spec.Activation.GELU,
    "gelu_tanh": common_spec.Activation.GELUTanh,
    "swish": common_spec.Activation.SWISH,
}
_FIXED_START = "<start>"
_NEVER = -1e9
_WORTH_A_TABLE = 3  # A tied table must be kept twice to be balanced, which milder factors do not repay.


def convert(model: Model, folder: Path, quantization: str = "int8") -> None:
    """In "float32" the network stays exact."""
    spec = _Converter(model, rounds=quantization != "float32").spec()
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


class _Converter:
    """Fills a spec, and lets go of each original weight as it does."""

    def __init__(self, model: Model, rounds: bool) -> None:
        assert isinstance(model.config.network, TransformerConfig)
        self.model, self.weights, self.config = model, CheckedWeights(model), model.config.network
        self.heads, self.rounds = model.required_heads(), rounds

    def spec(self) -> Any:
        config = self.config
        spec = transformer_spec.TransformerSpec.from_config(
            (config.encoder_layers, config.decoder_layers),
            config.heads,
            pre_norm=config.norm_position == "pre",
            activation=_ACTIVATIONS[config.activation],
            alignment_layer=self.heads.layer,
            alignment_heads=len(self.heads.heads),
            relative_attention_bias=config.positions == "relative",
            ffn_glu=config.gated,
            rms_norm=config.norm == "rms",
        )
        spec.config.layer_norm_epsilon = config.norm_epsilon
        self._stack(spec.encoder, "encoder")
        self._stack(spec.decoder, "decoder")
        self._embeddings(spec)
        self.weights.check_all_taken()
        return spec

    def _embeddings(self, spec: Any) -> None:
        config, model = self.config, self.model
        target = self.weights.take("target_embedding.weight", len(model.target), config.width)
        source = (
            target
            if config.share_embeddings
            else self.weights.take("source_embedding.weight", len(model.source), config.width)
        )
        output = target if config.tie_output else self.weights.take("output_embedding.weight", *target.shape)
        bias = self.weights.take("output_bias", len(target)) if config.output_bias else np.zeros(len(target))
        start, rows, pieces = model.target.pieces[model.frame().start], np.empty((0, config.width)), []
        if config.fixed_start:  # CTranslate2 starts from a token, so the vector becomes one that never wins.
            start, rows, pieces = _FIXED_START, self.weights.take("start", config.width)[None], [_FIXED_START]

        self._table(spec.encoder.embeddings[0], source, rows)
        self._table(spec.decoder.embeddings, target, rows)
        self._table(spec.decoder.projection, output, rows, self._balance(spec.decoder, output))
        if config.output_bias or config.fixed_start:
            spec.decoder.projection.bias = np.concatenate([bias, [_NEVER] * len(rows)], dtype=np.float32)
        if config.scale_output:
            spec.decoder.scale_outputs = config.width**-0.5
        spec.register_source_vocabulary(model.source.pieces + pieces)
        spec.register_target_vocabulary(model.target.pieces + pieces)
        spec.config.bos_token = spec.config.decoder_start_token = start
        spec.config.eos_token, spec.config.unk_token = END, UNKNOWN

    def _table(self, spec: Any, table: np.ndarray, more: np.ndarray, factors: Any = 1.0) -> None:
        """CTranslate2 finds the tables that are tied, and keeps one of them."""
        self._matrix(spec, np.concatenate([table, more], dtype=np.float32) if len(more) else table, factors)

    def _balance(self, decoder: Any, output: np.ndarray) -> np.ndarray | float:
        """Takes factors out of the last norm, for the output layer to put back."""
        if not self.rounds or self.config.norm_position != "pre":
            return 1.0
        norm = decoder.layer_norm
        if (factors := balancing_factors(norm.gamma, output)).max() <= _WORTH_A_TABLE:
            return 1.0
        norm.gamma = norm.gamma / factors
        if self.config.norm == "layer":
            norm.beta = norm.beta / factors
        return factors

    def _matrix(self, spec: Any, matrix: np.ndarray, factors: Any = 1.0) -> None:
        if self.rounds:
            whole, steps = rounded(matrix * factors)
            spec.weight, spec.weight_scale = whole, 1 / steps
        else:
            spec.weight = matrix

    def _stack(self, stack: Any, side: str) -> None:
        config = self.config
        stack.scale_embeddings = config.scale_embeddings
        if config.positions == "relative":
            table = self.weights.take(f"{side}_positions.table", config.relative_buckets, config.heads)
        else:
            stack.position_encodings.encodings = sinusoids(config.width, config.positions).copy()
        if config.norm_position == "pre":
            self._norm(stack.layer_norm, f"{side}_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.{number}"
            self._attention(layer.self_attention, f"{name}.self", [["query", "key", "value"]])
            if config.positions == "relative":
                layer.self_attention.relative_attention_bias = table.copy()
                layer.self_attention.relative_attention_max_distance = np.int32(config.relative_max_distance)
            if side == "decoder":
                first = self.heads.heads if number == self.heads.layer else ()
                self._attention(layer.attention, f"{name}.cross", [["query"], ["key", "value"]], first)
            self._feed_forward(layer.ffn, name)

    def _attention(self, spec: Any, name: str, fused: list[list[str]], first: tuple[int, ...] = ()) -> None:
        """CTranslate2 reports the mean of a layer's first heads, so those in `first` move to the front."""
        config = self.config
        heads = [*first, *(head for head in range(config.heads) if head not in first)]
        order = np.arange(config.heads * config.key_width).reshape(config.heads, -1)[heads].ravel()
        self._norm(spec.layer_norm, f"{name}_residual.norm")
        for linear, parts in zip(spec.linear, fused, strict=False):
            self._linear(
                linear, [f"{name}_attention.{part}" for part in parts], len(order), config.width, order
            )
        self._linear(spec.linear[-1], [f"{name}_attention.output"], config.width, len(order))
        spec.linear[-1].weight = np.ascontiguousarray(spec.linear[-1].weight[:, order])
        spec.queries_scale = config.key_width**-0.5 if config.scale_attention else 1.0

    def _feed_forward(self, spec: Any, name: str) -> None:
        width, hidden = self.config.width, self.config.feed_forward
        self._norm(spec.layer_norm, f"{name}.feed_residual.norm")
        self._linear(spec.linear_0, [f"{name}.feed_forward.hidden"], hidden, width)
        if self.config.gated:
            self._linear(spec.linear_0_noact, [f"{name}.feed_forward.gated"], hidden, width)
        self._linear(spec.linear_1, [f"{name}.feed_forward.output"], width, hidden)

    def _linear(self, spec: Any, names: list[str], rows: int, columns: int, order: Any = slice(None)) -> None:
        parts = [self.weights.take(f"{name}.weight", rows, columns)[order] for name in names]
        self._matrix(spec, np.concatenate(parts))
        if self.config.bias:
            spec.bias = np.concatenate([self.weights.take(f"{name}.bias", rows)[order] for name in names])

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.weights.take(f"{name}.weight", self.config.width).copy()
        if self.config.norm == "layer":
            spec.beta = self.weights.take(f"{name}.bias", self.config.width).copy()
