"""Outputs that have no units to merge by, such as lines from a pipe. They replace only Dragoman's own."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dragoman.documents.output import Output
from dragoman.documents.record import Record
from dragoman.files import StrPath, atomic_file, cannot_write, is_stream, nearest_folder
from dragoman.formats.update import Unmergeable, digest_of_file


@contextmanager
def guarded_file(path: Path, force: bool, sources: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """As `atomic_file`, but a person's file is replaced only by `force`, which keeps a copy."""
    if is_stream(path):
        with atomic_file(path) as stream:
            yield stream
        return
    output = Output(path, False, sources)
    is_ours = _is_machines(output)
    if not (is_ours or force):
        raise Unmergeable(f"{path} is there already, and may hold a person's work.", "Name another file.")
    try:
        with tempfile.TemporaryFile(dir=nearest_folder(path.parent)) as file:
            yield file
            output.save(file, Record("", digest_of_file(file)), keeps_copy=not is_ours)
    except OSError as error:
        raise cannot_write(path, error) from error


def _is_machines(output: Output) -> bool:
    """Whether the file is absent, empty or as Dragoman wrote it."""
    if not output.path.is_file() or not output.path.stat().st_size:
        return True
    record = output.record()
    return record is not None and record.is_untouched and record.output == output.digest()
