"""The mark that a stretch of text ends with, in any script."""

_CLOSERS = "\"'”’“«»‹›」』)]） \u00a0\u202f"
_STOPS = {".。｡।॥։።။។۔!！…": 1, "?？؟": 2, ":：": 3, ";；؛,，،": 4}
_KINDS = {mark: kind for marks, kind in _STOPS.items() for mark in marks}
STOP_KINDS = len(_STOPS) + 1


def stop_kind(text: str) -> int:
    """0 for no mark, 1 for a full stop, 2 for a question, 3 for a colon and 4 for a pause."""
    return _KINDS.get(text.rstrip(_CLOSERS)[-1:], 0)
