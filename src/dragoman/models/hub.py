"""Getting a model's files from the Hugging Face Hub, once. A name may end in `@revision`."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import (
    GatedRepoError,
    HfHubHTTPError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)

from dragoman.errors import DragomanError
from dragoman.models.catalogue import listings
from dragoman.models.checkpoint import CHECKPOINT_CONFIG, Checkpoint
from dragoman.models.folder import CONFIG, HEADS, LEXICON, PIECES, WEIGHTS
from dragoman.models.tensor_files import WEIGHT_FILES, parts_of

log = logging.getLogger(__name__)

_PATIENCE = 10  # Seconds to wait for the Hub's first answer.
_MEGABYTE = 10**6
_CUTTERS = ("source.spm", "spiece.model", "sentencepiece.bpe.model", "tokenizer.json")
_SMALL_FILES = (
    *(CHECKPOINT_CONFIG, CONFIG, HEADS, LEXICON, PIECES, "generation_config.json", "tokenizer_config.json"),
    *(*_CUTTERS, "target.spm", "vocab.json", "target_vocab.json"),
)


class Unavailable(DragomanError):
    """The Hub did not give the model; another model may still do."""


class Interrupted(Unavailable):
    """The fault was not the model's, and may have passed by the next try."""


def split_name(name: str) -> tuple[str, str | None]:
    """The repository and the revision."""
    repository, _, revision = name.partition("@")
    return repository, revision or None


def cached_folder(name: str) -> Path | None:
    """The folder of a model whose download was completed. This never touches the network."""
    for file in (WEIGHTS, *WEIGHT_FILES):
        if found := _cached_file(name, file):
            needs = [(CONFIG, CHECKPOINT_CONFIG), _CUTTERS, *((part,) for part in parts_of(found, name))]
            if all(any((found.parent / file).exists() for file in choices) for choices in needs):
                return found.parent
    return None


def downloaded(beginnings: tuple[str, ...]) -> set[str]:
    """The completed downloads whose names begin in one of these ways."""
    folders = Path(constants.HF_HUB_CACHE).glob("models--*")
    names = (folder.name.removeprefix("models--").replace("--", "/") for folder in folders)
    return {name for name in names if name.startswith(beginnings) and cached_folder(name)}


def download(name: str) -> Path:
    """The weights come last, so that their presence shows a download to be complete."""
    sizes = _list_files(name)
    if CHECKPOINT_CONFIG in sizes:
        Checkpoint(_fetch(name, CHECKPOINT_CONFIG).parent, name).family()  # Refuse before the long part.
    weights = next((file for file in (WEIGHTS, *WEIGHT_FILES) if file in sizes), None)
    if weights is None or not sizes.keys() & {CONFIG, CHECKPOINT_CONFIG}:
        raise DragomanError(f"{name} is not supported: it holds no checkpoint that Dragoman can read.")
    files = [file for file in _SMALL_FILES if file in sizes]
    if "spiece.model" in files and "tokenizer.json" in files:
        files.remove("tokenizer.json")  # The same pieces again.
    is_index = weights.endswith(".json")
    files += parts_of(_fetch(name, weights), name) if is_index else [weights]
    _announce(name, sum(sizes.get(file, 0) for file in files if not _cached_file(name, file)))
    return [_fetch(name, file) for file in files][-1].parent


def _announce(name: str, size: int) -> None:
    """The Hub's library then draws a progress bar for each file, where there is a terminal."""
    cache = Path(constants.HF_HUB_CACHE).absolute()
    free = shutil.disk_usage(next(one for one in (cache, *cache.parents) if one.exists())).free
    if size > free:
        raise _no_room(f"{name} needs {_megabytes(size)}, and {cache} has {_megabytes(free)} free.")
    listing = listings().get(split_name(name)[0])
    if size:
        log.info("Downloading %s (%s), once.", name, _megabytes(size))
    elif listing:  # A mirror of the Hub may not give sizes.
        log.info("Downloading %s (about %s), once.", name, _megabytes(listing.megabytes * _MEGABYTE))
    else:
        log.info("Downloading %s, once.", name)


def _megabytes(size: int) -> str:
    return f"{size / _MEGABYTE:,.0f} MB" if size >= 10 * _MEGABYTE else f"{size / _MEGABYTE:.1f} MB"


def _cached_file(name: str, file: str) -> Path | None:
    repository, revision = split_name(name)
    found = try_to_load_from_cache(repository, file, revision=revision)
    return Path(found) if isinstance(found, str) else None


def _list_files(name: str) -> dict[str, int]:
    """With their sizes in bytes, or 0 where the Hub does not say."""
    repository, revision = split_name(name)
    with _explaining_failure(name):
        info = HfApi().model_info(repository, revision=revision, files_metadata=True, timeout=_PATIENCE)
    return {file.rfilename: file.size or 0 for file in info.siblings or ()}


def _fetch(name: str, file: str) -> Path:
    repository, revision = split_name(name)
    with _explaining_failure(name, file):
        return Path(hf_hub_download(repository, file, revision=revision))


@contextmanager
def _explaining_failure(name: str, file: str | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Which exceptions mean "no connection" depends on the library's HTTP client.
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        if isinstance(cause, HfHubHTTPError):
            raise _refusal(name, cause) from error
        raise (_cut_short(name, file, cause or error) if file else _offline(name)) from error


def _refusal(name: str, error: HfHubHTTPError) -> Unavailable:
    status, (repository, revision) = error.response.status_code, split_name(name)
    if isinstance(error, GatedRepoError):
        return Unavailable(f"{name} is gated.", "Accept its terms on huggingface.co, then set HF_TOKEN.")
    if isinstance(error, RevisionNotFoundError):
        return Unavailable(f"{repository} has no revision {revision}.", "Name a branch, a tag or a commit.")
    if isinstance(error, RepositoryNotFoundError) or status == 404:
        return Unavailable(f"There is no model {name}, as a folder or on huggingface.co.")
    if status == 429:
        return Interrupted(
            f"huggingface.co did not give {name}: this computer has reached its rate limit.",
            "Wait a few minutes, or set HF_TOKEN for a higher limit.",
        )
    if status >= 500 or status == 408:
        return Interrupted(f"huggingface.co failed to give {name} (HTTP {status}).", "Try again later.")
    return Unavailable(
        f"{name} is not a folder here, and huggingface.co refused to give it (HTTP {status}).",
        "Check the name, and any proxy or token.",
    )


def _offline(name: str) -> Interrupted:
    is_begun = any(_cached_file(name, file) for file in (CONFIG, CHECKPOINT_CONFIG))
    state = "is only partly downloaded" if is_begun else "is not on this computer"
    return Interrupted(
        f"{name} {state}, and there is no network connection to huggingface.co.",
        "Connect once to download it.",
    )


def _cut_short(name: str, file: str, error: BaseException) -> Interrupted:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _no_room(f"There was no room for {file} of {name} in {constants.HF_HUB_CACHE}.")
    cause = error.strerror.lower() if isinstance(error, OSError) and error.strerror else type(error).__name__
    return Interrupted(
        f"The download of {name} was cut short at {file} ({cause}).",
        "Run the command again: the files that are complete are kept.",
    )


def _no_room(detail: str) -> Interrupted:
    return Interrupted(f"The disk is too full. {detail}", "Make room, or set HF_HOME to another disk.")
