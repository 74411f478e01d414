"""A wider, deeper network with a new vocabulary, which starts out knowing what a smaller one knew.

New units read at random and write nothing, so they change nothing until they have learnt (after Chen et al.
2016). The network must be of Dragoman's own kind, with the same heads and decoder layers as the small one.
"""

from dataclasses import replace

import numpy as np

from dragoman.errors import DragomanError
from dragoman.models.model import Model, Weights
from dragoman.networks.config import TransformerConfig
from dragoman.text.subwords import Vocabulary

_EMBEDDING_NOISE = 0.2  # Of their usual size. With none, the new dimensions would get no gradient.
_NEW_PIECE_BIAS = -1.5  # A longer piece is rarer than the one that it starts with.


def larger_network(small: Model, sizes: dict[str, int]) -> TransformerConfig:
    old = small.config.network
    new = TransformerConfig(**old.model_dump() | sizes)
    is_alike = (new.heads, new.decoder_layers) == (old.heads, old.decoder_layers)
    is_narrower = new.width < old.width or new.feed_forward < old.feed_forward
    if not is_alike or is_narrower or new.encoder_layers % old.encoder_layers:
        raise DragomanError(
            f"{small.name} cannot grow into the recipe's network.",
            "That must be no narrower, with the same heads and decoder, and a multiple of its encoder.",
        )
    return new


def grown(small: Model, network: TransformerConfig, cutter: Vocabulary, seed: int = 1) -> Model:
    old, random = small.config.network, np.random.default_rng(seed)
    assert isinstance(old, TransformerConfig)
    tags = [piece for piece in small.target.pieces if piece.startswith(">>")]
    vocabulary = Vocabulary(cutter.sentencepiece, cutter.pieces + tags)
    weights = _deepened(small.read_weights(), network.encoder_layers // old.encoder_layers)
    weights |= _rows_for(vocabulary, small.target, weights)
    weights = {
        name: _widened(name, array, old, network, random).astype(np.float32)
        for name, array in weights.items()
    }
    config = small.config.model_copy(update={"network": network})
    return replace(
        small, config=config, source=vocabulary, target=vocabulary, read_weights=lambda: weights, files=()
    )


def _deepened(weights: Weights, times: int) -> Weights:
    """Each encoder layer becomes several in a row, which share its update among them."""
    found = {name: array for name, array in weights.items() if not name.startswith("encoder.")}
    for name in [name for name in weights if name not in found]:
        _, layer, part = name.split(".", 2)
        for copy in range(times):
            share = 1 / times if part.endswith("output.weight") else 1
            found[f"encoder.{int(layer) * times + copy}.{part}"] = share * weights[name]
    return found


def _rows_for(new: Vocabulary, old: Vocabulary, weights: Weights) -> Weights:
    """A new piece starts as the mean of the old pieces that spelt it."""
    spellings = [_spelling(piece, old) for piece in new.pieces]
    table, bias = weights["target_embedding.weight"], weights["output_bias"]
    return {
        "target_embedding.weight": np.stack([table[ids].mean(0) for ids in spellings]),
        "output_bias": np.array([bias[ids].min() + _NEW_PIECE_BIAS * (len(ids) > 1) for ids in spellings]),
    }


def _spelling(piece: str, old: Vocabulary) -> list[int]:
    """The longest old piece that it starts with, and so on. A letter that is new is spelt in bytes."""
    for end in range(len(piece), 0, -1):
        if piece[:end] in old:
            return old.ids([piece[:end]]) + _spelling(piece[end:], old)
    return old.ids(f"<0x{byte:02X}>" for byte in piece.encode())


def _widened(
    name: str, array: np.ndarray, old: TransformerConfig, new: TransformerConfig, random: np.random.Generator
) -> np.ndarray:
    def padded(array: np.ndarray, axis: int, size: int, noise: float = 0) -> np.ndarray:
        shape = [*array.shape]
        shape[axis] = size - shape[axis]
        return np.concatenate([array, random.normal(0, noise * array.std(), shape)], axis)

    # Zeros in the stream shrink its deviation by this much, and embeddings are scaled up by its inverse.
    shrunk = (old.width / new.width) ** 0.5
    *_, block, part, kind = ("", "", *name.split("."))
    if name == "output_bias" or kind == "table":
        return array
    if part == "target_embedding":
        return padded(shrunk * array, 1, new.width, _EMBEDDING_NOISE)
    if part.endswith("norm"):
        array = array / shrunk if part == "decoder_norm" else array  # Its output meets the shrunk embeddings.
        if kind == "bias":
            return padded(array, 0, new.width)
        return shrunk * np.pad(array, (0, new.width - old.width), "mean")

    # What is left is a matrix, with the stream on one side and a layer's own units on the other.
    inner = array.T if part == "output" else array
    noise = 0 if part in ("output", "query") else 1
    if block == "feed_forward":
        inner = padded(inner, 0, new.feed_forward, noise)
    else:
        heads = inner.reshape(old.heads, old.key_width, old.width)
        if part == "query":  # The scores are divided by the square root of a head's width.
            heads = heads * (new.key_width / old.key_width) ** 0.5
        inner = padded(heads, 1, new.key_width, noise).reshape(-1, old.width)
    inner = padded(inner, 1, new.width)
    return inner.T if part == "output" else inner
