"""The record of an output: what the last run left in it, as digests. docs/updating.md gives its format."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.errors import DragomanError, cannot_read
from dragoman.formats.update import Row, digest
from dragoman.machine import cache_folder

FORMAT_VERSION = 1

_SUFFIX = ".dragoman"
_LONGEST_NAME = 200  # Bytes. File systems allow 255, and a record's name is longer than its output's.
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


@dataclass(frozen=True)
class Record:
    source: str
    output: str
    """Digests of the two files as wholes."""
    settings: str = ""
    """A digest of all else that decides the machine's text. Empty if it is not known."""
    source_language: str | None = None
    target_language: str | None = None
    is_untouched: bool = True
    """Whether all of the output is the machine's."""
    rows: list[Row] = field(default_factory=list)

    def as_bytes(self) -> bytes:
        """JSON Lines with a line for each unit, so that a change to one is a change of one line."""
        head = {"format_version": FORMAT_VERSION} | {k: v for k, v in vars(self).items() if k != "rows"}
        rows = (row[: 6 if row.review else 5 if row.basis else 4] for row in self.rows)
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in (head, *rows)).encode()


def read_record(path: Path) -> Record | None:
    """Where version control has left a conflict, both sides are read. An empty file only marks the place."""
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        values = [json.loads(line) for line in lines if line.strip() and not line.startswith(_CONFLICT_MARKS)]
        head = [value for value in values if isinstance(value, dict)][-1]
        if head.pop("format_version") > FORMAT_VERSION:
            raise DragomanError(f"{path} was written by a later Dragoman.", "Upgrade Dragoman.")
        return Record(**head, rows=[_row(*value) for value in values if not isinstance(value, dict)])
    except OSError as error:
        raise cannot_read(path, error) from error
    except (ValueError, LookupError, TypeError, RecursionError):
        raise DragomanError(
            f"{path} is damaged.", "Restore or delete it. Without it, all the text counts as a person's."
        ) from None


def _row(key: list[str], *fields: str) -> Row:
    row = Row(tuple(key), *fields)  # type: ignore[arg-type]
    if row.state not in ("machine", "person", "stale") or not all(
        type(one) is str for one in (*key, *fields)
    ):
        raise ValueError(row)
    return row


def beside(output: Path, suffix: str = _SUFFIX) -> Path:
    """A hidden name that build tools pass over, and that no pattern such as *.json matches."""
    is_long = len(output.name.encode(errors="replace")) > _LONGEST_NAME
    return output.with_name(f".{digest(output.name) if is_long else output.name}{suffix}")


def in_cache(output: Path) -> Path:
    """For an output that is to have nothing beside it. Its path must be free of links."""
    return cache_folder() / "records" / f"{digest(ascii(str(output)))}{_SUFFIX}"
