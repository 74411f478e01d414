"""A translation memory: sentences that the user has translated before (docs/memory.md)."""

from dragoman.translation.memory.store import TranslationMemory, open_memory

__all__ = ["TranslationMemory", "open_memory"]
