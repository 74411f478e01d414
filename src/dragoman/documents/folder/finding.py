"""Which files of a folder are there to be translated."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dragoman.documents.folder.ledger import NAME as LEDGER
from dragoman.documents.output import Output
from dragoman.documents.reading import opened
from dragoman.errors import DragomanError
from dragoman.files import resolved
from dragoman.formats.recognition import OPENING_BYTES, recognise
from dragoman.formats.registry import DOCUMENTS, SHARED_SUFFIXES, SUFFIXES, UNREADABLE_SUFFIXES
from dragoman.text.locales import base_language

MAX_FILES = 200_000
_TOOLS_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
# These have the suffix of a catalogue or a text, and would stop working if they were translated.
_SETTINGS = re.compile(
    r"(package(-lock)?|composer|manifest|[tj]sconfig(\..+)?|.+\.(config|schema))\.json"
    r"|((docker-)?compose(\..+)?|mkdocs|_config|pubspec|pnpm-lock|l10n|crowdin|config)\.ya?ml"
    r"|(gradle(-wrapper)?|local|log4j2?|application(-.+)?)\.properties|(requirements.*|cmakelists|robots)\.txt",
    re.IGNORECASE,
)


def files_in(folder: Path, without: Path) -> list[Path]:
    """All but the hidden ones and the outputs, which may lie inside, as docs/fr does. `without` is one."""
    found = []
    for path in _walk(folder, resolved(without)):
        found.append(path)
        if len(found) > MAX_FILES:
            raise DragomanError(f"{folder} holds more than {MAX_FILES:,} files.", "Name a part of it.")
    return found


def _walk(folder: Path, without: Path) -> Iterator[Path]:
    """A folder that cannot be listed comes as a file, so that it is reported as unreadable."""
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        inner = (name for name in folders if not name.startswith(".") and name not in _TOOLS_FOLDERS)
        folders[:] = sorted(name for name in inner if not _is_output(Path(parent, name), without))
        yield from (Path(parent, name) for name in folders if Path(parent, name).is_symlink())
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
    yield from (Path(error.filename) for error in errors)


def _is_output(folder: Path, without: Path) -> bool:
    return resolved(folder) == without or os.path.lexists(folder / LEDGER)


def reason_to_skip(path: Path, format: str | None, language: str | None = None) -> str:
    """Empty for a document. With a format named, every file is one. `language` is that of the sources."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return "a link to a folder" if path.is_symlink() else ""
    if path.exists() and not path.is_file():
        return "not a document"
    record = Output(path, False).record() if language else None
    if record and base_language(record.target_language or language) != base_language(language):
        return "a translation"
    if format:
        return ""
    if _SETTINGS.fullmatch(path.name):
        return "a program's settings"
    if unreadable := UNREADABLE_SUFFIXES.get(suffix):
        return f"{unreadable.what.partition(',')[0]}: {unreadable.remedy[0].lower()}{unreadable.remedy[1:-1]}"
    is_document = suffix in SUFFIXES or (
        suffix in SHARED_SUFFIXES and _format(path) == SHARED_SUFFIXES[suffix]
    )
    return "" if is_document else "not a document"


def _format(path: Path) -> str | None:
    with opened(path) as file:
        return recognise(str(path), file.read(OPENING_BYTES), DOCUMENTS)
