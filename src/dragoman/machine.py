"""What this computer offers: cores, a cache folder, PyTorch."""

import ctypes
import math
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from dragoman.errors import DragomanError

_CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores that this process may really use: its affinity, capped by a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min(cores, _cpu_quota(_CGROUP))))


def _cpu_quota(cgroup: Path) -> float:
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup v2, then v1
        try:
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
        except (OSError, ValueError):  # Absent, or "max".
            continue
        if quota > 0:
            return quota / period
    return math.inf


def thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= threads <= 1024:
        raise DragomanError(f"The number of threads must be from 1 to 1024, not {threads}.")
    return threads or usable_cores()


def after_fork(action: Callable[[], None]) -> Callable[[], None]:
    """A decorator: runs `action` in each process that is forked from this one, as gunicorn's workers are."""
    if hasattr(os, "register_at_fork"):  # Windows cannot fork.
        os.register_at_fork(after_in_child=action)
    return action


def cache_folder() -> Path:
    """Where converted and imported models are kept. All of it can be made again."""
    if chosen := os.environ.get("DRAGOMAN_CACHE"):
        return Path(chosen)
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache") / "dragoman"


def release_memory() -> None:
    """Gives freed memory back to the system. Linux's C library would keep it, for one thread's use alone."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def has_torch() -> bool:
    return find_spec("torch") is not None


def require_torch(purpose: str) -> None:
    if not has_torch():
        raise DragomanError(
            f"{purpose} needs PyTorch.", 'In the Dragoman folder, run: pip install ".[train]"'
        )
