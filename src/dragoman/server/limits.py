"""How much the server accepts. docs/server.md lists these, and what is answered past each.

Each is well above what one person sends, and together they bound the memory that clients can take.
"""

from dataclasses import dataclass

from dragoman.errors import DragomanError

MB = 2**20


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 2 * MB
    characters: int = 100_000
    texts: int = 2_000
    glossary_terms: int = 5_000
    explained_characters: int = 1_000
    edited_characters: int = 10_000
    """Of a text whose translation is finished, aligned or offered words. It cannot take turns."""
    requests: int = 512
    """Being read, waiting or being translated: the depth of the queue."""
    files: int = 8
    """Of those requests, how many may be uploads."""
    file_bytes: int = 50 * MB
    file_characters: int = 5_000_000
    download_bytes: int = 256 * MB
    download_seconds: float = 30 * 60
    silence_seconds: float = 30
    """How long a client may pause in the middle of a body."""
    header_seconds: float = 60
    """How long a request's address and headers may take, from the connection's start or their first byte."""


def check_count(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise DragomanError(
            f"The request has {count:,} {what}, and the limit is {limit:,}.", "Send less at a time."
        )
