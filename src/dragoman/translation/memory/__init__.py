"""A translation memory: sentences that the user has translated before (docs/memory.md)."""

from dragoman.translation.memory.near import NearMatches
from dragoman.translation.memory.recalling import Recaller
from dragoman.translation.memory.store import TranslationMemory, open_memory

__all__ = ["NearMatches", "Recaller", "TranslationMemory", "open_memory"]
