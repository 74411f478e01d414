"""A teacher's finished translations, kept in the cache so that no run makes them twice."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from dragoman.cache import make_private
from dragoman.errors import DragomanError
from dragoman.files import fingerprint
from dragoman.machine import cache_folder
from dragoman.models.config import Direction
from dragoman.models.model import Model

_FORMAT_VERSION = 1


class KeptTranslations:
    """A sentence whose translation was distrusted is kept too, with None, so that it is not tried again."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS translations (source TEXT PRIMARY KEY, target TEXT)")

    def __contains__(self, sentence: str) -> bool:
        return next(self.of([sentence]), None) is not None

    def of(self, sentences: Iterable[str]) -> Iterator[tuple[str, str | None]]:
        for sentence in sentences:
            yield from self._database.execute("SELECT * FROM translations WHERE source = ?", [sentence])

    def add(self, translations: Iterable[tuple[str, str | None]]) -> None:
        rows = list(translations)  # Made before the transaction, which locks other runs out.
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO translations VALUES (?, ?)", rows)


@contextmanager
def kept_translations(teacher: Model, direction: Direction) -> Iterator[KeptTranslations]:
    """A teacher is known by the content of its files, so one that was trained further starts afresh."""
    identity = hashlib.sha256(" ".join(map(fingerprint, teacher.files)).encode()).hexdigest()[:16]
    name = f"{identity}-{direction.source}-{direction.target}-v{_FORMAT_VERSION}.sqlite"
    path = cache_folder() / "teachers" / name
    try:
        make_private(path)
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield KeptTranslations(database)
    except (sqlite3.Error, OSError) as error:
        raise DragomanError(
            f"Cannot keep the teacher's translations in {path}: {error}.",
            "Make room, delete that file, or set DRAGOMAN_CACHE to another folder.",
        ) from error
