"""Reading the weights of a Hugging Face checkpoint into NumPy, in whichever files they are."""

import json
from pathlib import Path

import numpy as np

from dragoman.models.folder import reading
from dragoman.models.model import Weights, damaged

# In order of preference. An index lists the parts of a checkpoint that is split.
WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)


def weight_files(folder: Path, name: str) -> list[Path]:
    first = next((folder / file for file in WEIGHT_FILES if (folder / file).exists()), None)
    if first is None:
        raise damaged(name, "it has neither model.safetensors nor pytorch_model.bin")
    files = [folder / part for part in parts_of(first, name)] or [first]
    for path in files:
        with reading(path, name):
            path.stat()
    return files


def parts_of(index: Path, name: str) -> list[str]:
    if index.suffix != ".json":
        return []
    with reading(index, name):
        return sorted({Path(part).name for part in json.loads(index.read_bytes())["weight_map"].values()})


def read_tensors(files: list[Path], name: str) -> Weights:
    from dragoman.models.torch_pickle import read_torch_file

    tensors: Weights = {}
    for path in files:
        with reading(path, name):
            tensors |= _read_safetensors(path) if path.suffix == ".safetensors" else read_torch_file(path)
    return {key: array.astype(np.float32, copy=False) for key, array in tensors.items()}


def read_tensor(files: list[Path], key: str, name: str) -> np.ndarray | None:
    """One tensor. From a safetensors file, that takes no reading of the others."""
    from dragoman.models.torch_pickle import read_torch_file

    for path in files:
        with reading(path, name):
            found = _read_safetensors(path, key) if path.suffix == ".safetensors" else read_torch_file(path)
        if key in found:
            return found[key]
    return None


def _read_safetensors(path: Path, only: str | None = None) -> Weights:
    from safetensors import deserialize, safe_open

    from dragoman.models.torch_pickle import from_bytes

    with safe_open(path, "np", backend="pread") as file:  # A mapped file would double the peak memory.
        keys = [key for key in list(file.keys()) if only in (None, key)]
        if all(file.get_slice(key).get_dtype() != "BF16" for key in keys):
            return {key: file.get_tensor(key) for key in keys}
    tensors = deserialize(path.read_bytes())  # NumPy has no bf16, so the library cannot make these arrays.
    return {key: from_bytes(raw["data"], raw["dtype"]).reshape(raw["shape"]).copy() for key, raw in tensors}
