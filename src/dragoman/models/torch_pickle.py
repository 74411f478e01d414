"""Reading `torch.save` files without PyTorch, and without running anything that they name.

Such a file is a pickle that describes tensors as views of storages, and the storages' bytes. They are
members of a zip since PyTorch 1.6; before, they followed the pickle.
"""

import math
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from dragoman.errors import DragomanError

_STORAGES = {"Double": "F64", "Float": "F32", "Half": "F16", "BFloat16": "BF16", "Long": "I64", "Int": "I32"}
_STORAGES |= {"Byte": "U8", "Bool": "BOOL"}
_NUMPY_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I32": "<i4"}
_NUMPY_TYPES |= {"U8": "u1", "BOOL": "?"}
_OLD_MAGIC = 0x1950A86A20F9469CFC6C


class _View(NamedTuple):
    storage: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _TensorsOnly(pickle.Unpickler):
    def __init__(self, file: IO[bytes], name: str) -> None:
        super().__init__(file)
        self.name = name
        self.storage_types: dict[str, str] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name.removesuffix("Storage") in _STORAGES:
            return _STORAGES[name.removesuffix("Storage")]
        builders: dict[tuple[str, str], Callable[..., Any]] = {
            ("collections", "OrderedDict"): OrderedDict,
            ("torch._utils", "_rebuild_tensor_v2"): lambda *parts: _View(*parts[:4]),
            ("torch._utils", "_rebuild_parameter"): lambda view, *_: view,
        }
        if (module, name) not in builders:
            raise DragomanError(
                f"{self.name} holds more than tensors ({module}.{name}), and is refused: it could run code."
            )
        return builders[module, name]

    def persistent_load(self, saved: Any) -> str:
        _, storage_type, key, *_ = saved
        self.storage_types[key] = storage_type
        return key


def read_torch_file(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
        file.seek(0)
        views, storages = (_read_zip if is_zip else _read_stream)(file, str(path), path.stat().st_size)
    return {
        key: _array(view, storages[view.storage]) for key, view in views.items() if isinstance(view, _View)
    }


def from_bytes(data: bytes, storage_type: str) -> np.ndarray:
    array = np.frombuffer(data, _NUMPY_TYPES[storage_type])
    # A bf16 number is the top half of a float32.
    return (array.astype("<u4") << 16).view("<f4") if storage_type == "BF16" else array


def _read_zip(file: IO[bytes], name: str, size: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > 4 * size:
            raise ValueError("it unpacks to far more than weights would")
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as description:
            reader = _TensorsOnly(description, name)
            views = reader.load()
        kinds = reader.storage_types.items()
        return views, {key: from_bytes(archive.read(f"{root}/data/{key}"), kind) for key, kind in kinds}


def _read_stream(file: IO[bytes], name: str, size: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    def next_pickle() -> Any:
        return _TensorsOnly(file, name).load()

    if next_pickle() != _OLD_MAGIC:
        raise ValueError("it is not a PyTorch file")
    next_pickle(), next_pickle()  # The format's version, and the writer's sizes of integers.
    reader = _TensorsOnly(file, name)
    views, storages = reader.load(), {}
    for key in next_pickle():
        kind = reader.storage_types[key]
        length = int.from_bytes(file.read(8), "little") * np.dtype(_NUMPY_TYPES[kind]).itemsize
        if file.tell() + length > size:
            raise ValueError("it is cut short")
        storages[key] = from_bytes(file.read(length), kind)
    return views, storages


def _array(view: _View, storage: np.ndarray) -> np.ndarray:
    """A copy of the view. The ndarray constructor refuses one that reaches outside its storage."""
    if math.prod(view.shape) > len(storage):
        raise ValueError("a tensor is larger than its storage")
    strides = [stride * storage.itemsize for stride in view.strides]
    return np.ndarray(view.shape, storage.dtype, storage, view.offset * storage.itemsize, strides).copy()
