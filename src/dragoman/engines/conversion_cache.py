"""Converting a model for CTranslate2 once, and finding the result again."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ctranslate2

from dragoman import __version__
from dragoman.errors import DragomanError
from dragoman.files import atomic_folder, check_writable_folder, remove_drafts
from dragoman.machine import cache_folder
from dragoman.models.model import Model


@contextmanager
def converted(model: Model, quantization: str, afresh: bool = False) -> Iterator[Path]:
    """A CTranslate2 folder of the model: in the cache, or temporary where there can be no cache."""
    entry = _entry(model, quantization)
    if entry and entry.exists() and not afresh:
        yield entry
        return

    from dragoman.engines.conversion import convert

    if entry is None or not _is_writable(entry.parent):
        with tempfile.TemporaryDirectory() as folder:
            convert(model, Path(folder), quantization)
            yield Path(folder)
        return

    from filelock import FileLock

    with FileLock(entry.parent / "lock"):  # A second process waits here, then finds the work done.
        if afresh or not entry.exists():
            remove_drafts(entry.parent)
            for outdated in entry.parent.glob(f"{quantization}-*"):
                shutil.rmtree(outdated, ignore_errors=True)
            with atomic_folder(entry) as draft:
                convert(model, draft, quantization)
        yield entry


def _entry(model: Model, quantization: str) -> Path | None:
    """One folder for each place that a model lies in, and in it one for its present content."""
    if not model.files:
        return None
    stamps = [(status.st_size, status.st_mtime_ns, status.st_ino) for status in map(Path.stat, model.files)]
    content = _digest((stamps, model.heads, __version__, ctranslate2.__version__))
    return cache_folder() / "ctranslate2" / _digest(model.files[0].resolve()) / f"{quantization}-{content}"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        check_writable_folder(folder, folder)
    except (OSError, DragomanError):
        return False
    return True
