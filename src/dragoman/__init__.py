"""Train, adapt and explain attention-based translators on an ordinary computer.

The names below are the public interface (docs/python.md). They load on first use, so that importing
the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dragoman.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.documents.folder.run import translate_folder
    from dragoman.documents.review.applying import apply_review
    from dragoman.documents.translate import translate_file
    from dragoman.engines.export.folder import export
    from dragoman.evaluation.evaluate import evaluate
    from dragoman.models.routing import routes
    from dragoman.pairing.pair import pair
    from dragoman.training.train import train
    from dragoman.translation.memory.corrections import Corrections
    from dragoman.translation.results import TranslationWarning
    from dragoman.translator import Translator

__version__ = "0.1.0"
__all__ = [
    "Corrections",
    "DragomanError",
    "TranslationWarning",
    "Translator",
    "apply_review",
    "evaluate",
    "export",
    "pair",
    "routes",
    "train",
    "translate_file",
    "translate_folder",
]

_HOMES = {
    "Corrections": "dragoman.translation.memory.corrections",
    "TranslationWarning": "dragoman.translation.results",
    "Translator": "dragoman.translator",
    "apply_review": "dragoman.documents.review.applying",
    "evaluate": "dragoman.evaluation.evaluate",
    "export": "dragoman.engines.export.folder",
    "pair": "dragoman.pairing.pair",
    "routes": "dragoman.models.routing",
    "train": "dragoman.training.train",
    "translate_file": "dragoman.documents.translate",
    "translate_folder": "dragoman.documents.folder.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dragoman' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
