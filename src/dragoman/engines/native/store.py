"""The engine's part of the cache: compiled kernels and packed weights."""

from dragoman.cache import Arrays, Store, aligned, aligned_zeros, digest

__all__ = ["Arrays", "aligned", "aligned_zeros", "digest", "stored"]

stored = Store("native").get
