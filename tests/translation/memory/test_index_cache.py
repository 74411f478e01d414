"""The indexes of memories in the cache."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from dragoman.models.config import Direction
from dragoman.translation.file_cache import FileCache
from dragoman.translation.memory import index_cache, open_memory, store

EN_FR = Direction(source="en", target="fr")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(index_cache, "_SMALLEST_KEPT", 0)
    monkeypatch.setattr(index_cache, "INDEXES", replace(index_cache.INDEXES, most=2))
    return tmp_path / "cache"


@pytest.fixture
def answer(cache, monkeypatch):
    def first_target(path, as_new_process=True):
        if as_new_process:
            monkeypatch.setattr(store, "_memories", FileCache())
        return open_memory(path, EN_FR).indexes[0][0].target

    return first_target


def memory(path, target="Oui."):
    path.write_text(f"Yes.\t{target}\n")
    os.utime(path, (1e9, 1e9))  # As in the files of one archive.
    return path


def test_an_index_is_made_once(answer, tmp_path, monkeypatch):
    path = memory(tmp_path / "a.tsv")
    assert answer(path) == "Oui."
    monkeypatch.delattr(store.Index, "of")
    assert answer(path) == "Oui."


def test_only_the_oldest_of_its_own_files_are_deleted(answer, cache, tmp_path):
    own = [
        cache / folder / name
        for folder in ("memories", "indexes")
        for number in range(15)
        for name in (f"client {number}/work.tmx", f"{number:016x}")
    ]
    for path in own:
        path.parent.mkdir(parents=True, exist_ok=True)
        memory(path)
    for number in range(5):
        answer(memory(tmp_path / f"{number}.tsv"))
    left = {path for path in cache.rglob("*") if path.is_file()}
    assert left >= set(own) and len(left) == len(own) + 2


@pytest.mark.parametrize("as_new_process", [False, True])
@pytest.mark.skipif(sys.platform == "win32", reason="it keeps no time of a file's last change")
def test_a_memory_that_is_replaced_with_its_times_kept_is_read_again(answer, tmp_path, as_new_process):
    path = memory(tmp_path / "a.tsv")
    assert answer(path) == "Oui."
    subprocess.run([shutil.which("cp"), "-p", memory(tmp_path / "b.tsv", "Yep."), path], check=True)
    assert answer(path, as_new_process) == "Yep."


def test_a_memory_that_is_saved_while_it_is_read_is_read_again(answer, tmp_path, monkeypatch):
    path, index = memory(tmp_path / "a.tsv"), store._index

    def saving_meanwhile(*arguments):
        monkeypatch.setattr(store, "_index", index)
        made = index(*arguments)
        memory(path, "Mais oui.")
        return made

    monkeypatch.setattr(store, "_index", saving_meanwhile)
    assert (answer(path), answer(path, as_new_process=False)) == ("Oui.", "Mais oui.")


@pytest.mark.parametrize("length", [0, 30, -100])
def test_an_index_that_was_cut_short_is_made_again(answer, cache, tmp_path, length):
    answer(path := memory(tmp_path / "a.tsv"))
    [index] = (cache / "indexes").iterdir()
    whole = index.read_bytes()
    index.unlink()  # It is still mapped.
    index.write_bytes(whole[:length])
    assert (answer(path), index.read_bytes()) == ("Oui.", whole)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_an_index_is_private(answer, cache, tmp_path):
    answer(memory(tmp_path / "a.tsv"))
    assert [path.stat().st_mode & 0o777 for path in sorted(cache.rglob("*"))] == [0o700, 0o600]
