import resource
import signal

import numpy as np
import pytest
from safetensors.numpy import load_file

from dragoman.errors import DragomanError
from dragoman.models.folder import write_tensors


def test_views_and_single_numbers_come_back_as_they_were(tmp_path):
    table = np.arange(12, dtype=np.float32).reshape(3, 4)
    arrays = {"whole": table, "rows": table[1:], "turned": table.T, "one": np.array(7, np.float32)}
    write_tensors(tmp_path / "a", arrays)
    found = load_file(tmp_path / "a")
    assert all(np.array_equal(found[name], array) for name, array in arrays.items())
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


def test_the_file_has_the_usual_permissions_or_those_of_the_one_it_replaces(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "old").touch(0o640)
    for name in ("new", "old"):
        write_tensors(tmp_path / name, {"a": np.zeros(3)})
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert (tmp_path / "old").stat().st_mode & 0o777 == 0o640


def test_a_failed_write_names_its_cause_and_keeps_the_old_file(tmp_path):
    (path := tmp_path / "a").write_text("old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(DragomanError, match=r"Cannot write .*a: file too large"):
            write_tensors(path, {"a": np.zeros(1000)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
