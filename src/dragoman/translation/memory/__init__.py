"""A translation memory: sentences that the user has translated before (docs/wording.md)."""

from dragoman.translation.memory.near import near_matches
from dragoman.translation.memory.recalling import Recaller
from dragoman.translation.memory.store import TranslationMemory, open_memory

__all__ = ["Recaller", "TranslationMemory", "near_matches", "open_memory"]
