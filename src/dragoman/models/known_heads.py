"""The alignment heads of public models, which are known by their weights, under whatever name they lie."""

import hashlib
from pathlib import Path

import numpy as np

from dragoman.models.config import AlignmentHeads
from dragoman.models.tensor_files import read_tensor
from dragoman.networks.config import TransformerConfig

# Any further training moves this small tensor, so it stands for all the weights.
_TELLING_TENSOR = "decoder.final_layer_norm.weight"
T5_SMALL = "ef4fb24565947f82"
# By shape (width, heads, decoder layers, norm), so that few files are opened for it, then by its digest.
# Chosen on the gold links of the Hansards trial set by benchmarks/alignment.py.
_KNOWN = {(512, 8, 6, "rms"): {T5_SMALL: AlignmentHeads(layer=1, heads=(5, 6), step="input")}}


def known_heads(network: TransformerConfig, files: list[Path], name: str) -> AlignmentHeads | None:
    known = _KNOWN.get((network.width, network.heads, network.decoder_layers, network.norm))
    if known is None or (tensor := read_tensor(files, _TELLING_TENSOR, name)) is None:
        return None
    return known.get(digest(tensor))


def digest(tensor: np.ndarray) -> str:
    """In fp16, so that a copy which was saved at half the size is known too."""
    return hashlib.sha256(tensor.astype("<f2").tobytes()).hexdigest()[:16]
