"""Which engine runs a model."""

from dragoman.engines.engine import Engine
from dragoman.errors import Advice, DragomanError, suggestion
from dragoman.machine import require_torch, thread_count
from dragoman.models.model import Model

ENGINES = ("auto", "torch", "ctranslate2")


def open_engine(
    model: Model, name: str = "auto", threads: int | None = None, device: str | None = None
) -> Engine:
    if name not in ENGINES:
        raise DragomanError(f"There is no engine {name}.", suggestion(name, ENGINES))
    is_transformer = model.config.network.arch == "transformer"
    needs_torch = not is_transformer or str(device).lower().startswith("mps")
    if name == "torch" or (name == "auto" and needs_torch):
        require_torch("The torch engine" if is_transformer else "A recurrent model")
        from dragoman.engines.torch_engine import TorchEngine

        return TorchEngine(model, thread_count(threads), device)

    require_transformer(model, Advice("Use {engine:torch}."))
    from dragoman.engines.ctranslate2_engine import CTranslate2Engine

    return CTranslate2Engine(model, thread_count(threads), device=device)


def require_transformer(model: Model, fix: str | Advice) -> None:
    if (arch := model.config.network.arch) != "transformer":
        raise DragomanError(
            f"{model.name} is a recurrent model ({arch}), and CTranslate2 runs only Transformers.", fix
        )
