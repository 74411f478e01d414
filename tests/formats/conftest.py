from tests.corpus.conftest import read, write

__all__ = ["read", "write"]
