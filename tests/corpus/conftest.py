import pytest

from dragoman.corpus.reader import open_corpus


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The texts of the pairs in a file with this name and content."""

    def read(name, content, source="en", target="fr", **options):
        return [pair[:2] for pair in open_corpus(write(name, content), source, target, **options)]

    return read
