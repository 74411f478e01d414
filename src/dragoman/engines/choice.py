"""Which engine runs a model."""

import shutil

from dragoman.engines.devices import device_among, is_automatic
from dragoman.engines.engine import Engine
from dragoman.errors import Advice, DragomanError, suggestion
from dragoman.machine import has_torch, require_torch, thread_count
from dragoman.models.model import Model

ENGINES = ("auto", "native", "torch")


def open_engine(
    model: Model, name: str = "auto", threads: int | None = None, device: str | None = None
) -> Engine:
    if name not in ENGINES:
        raise DragomanError(f"There is no engine {name}.", suggestion(name, ENGINES))
    arch = model.config.network.arch
    if name == "torch" or (name == "auto" and (arch != "transformer" or _means_gpu(device))):
        require_torch(
            "The torch engine"
            if name == "torch"
            else "A GPU"
            if arch == "transformer"
            else "A recurrent model"
        )
        from dragoman.engines.torch_engine import TorchEngine

        return TorchEngine(model, thread_count(threads), device)

    if arch != "transformer":
        cause = f"{model.name} is a recurrent model ({arch}), and the native engine runs only Transformers."
        raise DragomanError(cause, Advice("Use {engine:torch}."))
    if _is_gpu(device):
        raise DragomanError("The native engine runs only on the CPU.", Advice("Use {engine:torch}."))
    device_among(device, {"cpu": 1})
    from dragoman.engines.native.engine import NativeEngine

    return NativeEngine(model, thread_count(threads))


def _is_gpu(device: str | None) -> bool:
    return str(device).lower().startswith(("cuda", "mps"))


def _means_gpu(device: str | None) -> bool:
    """PyTorch takes seconds to import, so it is asked for a GPU only where NVIDIA's driver is installed."""
    if not (is_automatic(device) and has_torch() and shutil.which("nvidia-smi")):
        return _is_gpu(device)
    from dragoman.engines.torch_engine import choose_device

    return choose_device(device).type == "cuda"
