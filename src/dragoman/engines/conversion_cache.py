"""Converting a model for CTranslate2 once, and finding the result again."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import ctranslate2

from dragoman import __version__
from dragoman.errors import DragomanError
from dragoman.files import atomic_folder, check_writable_folder, remove_drafts
from dragoman.machine import cache_folder
from dragoman.models.model import Model

log = logging.getLogger(__name__)

_METHOD = 3  # Raised whenever conversion.py writes other numbers, so that older copies are made again.


@contextmanager
def converted(model: Model, quantization: str, afresh: bool = False) -> Iterator[Path]:
    """A CTranslate2 folder of the model: in the cache, or temporary where there can be no cache."""
    entry = _entry(model, quantization)
    if entry and entry.exists() and not afresh:
        yield entry
        return
    with ExitStack() as held:
        if entry is None or not _is_writable(entry.parent):
            yield _convert_temporarily(model, quantization, held)
            return
        try:
            folder = _convert_into_cache(model, quantization, entry, afresh, held)
        except (OSError, DragomanError) as error:  # If the model is at fault, the second try says so again.
            folder = _convert_temporarily(model, quantization, held)
            log.warning(
                "The cache in %s cannot keep the converted model (%s), so each start converts it again. "
                "Make room, or set DRAGOMAN_CACHE to another folder.",
                cache_folder(),
                getattr(error.__cause__ or error, "strerror", None) or error,
            )
        yield folder


def _convert_into_cache(model: Model, quantization: str, entry: Path, afresh: bool, held: ExitStack) -> Path:
    from filelock import FileLock

    from dragoman.engines.conversion import convert

    held.enter_context(FileLock(entry.parent / "lock"))  # A second process waits, then finds the work done.
    if afresh or not entry.exists():
        remove_drafts(entry.parent)
        for outdated in entry.parent.glob(f"{quantization}-*"):
            shutil.rmtree(outdated, ignore_errors=True)
        with atomic_folder(entry) as draft:
            convert(model, draft, quantization)
    return entry


def _convert_temporarily(model: Model, quantization: str, held: ExitStack) -> Path:
    from dragoman.engines.conversion import convert

    try:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        convert(model, folder, quantization)
    except OSError as error:
        raise DragomanError(
            f"Cannot write the converted model to the cache in {cache_folder()} or to a temporary folder: "
            f"{(error.strerror or str(error)).lower()}.",
            "Make room, or set DRAGOMAN_CACHE to another folder.",
        ) from error
    return folder


def _entry(model: Model, quantization: str) -> Path | None:
    """One folder for each place that a model lies in, and in it one for its present content."""
    if not model.files:
        return None
    stamps = [(status.st_size, status.st_mtime_ns, status.st_ino) for status in map(Path.stat, model.files)]
    content = _digest((stamps, model.heads, _METHOD, __version__, ctranslate2.__version__))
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
