"""A process that is killed, and a disk that fills, at a chosen change to the file system."""

import errno
import os
from contextlib import contextmanager, suppress

import pytest

import dragoman


class Killed(BaseException):
    pass


@contextmanager
def accident(kind, after):
    """Yields a list, which is not empty if it came to pass. After a "kill", nothing can be cleaned up."""
    calls, happened = [], []

    def failing(name):
        real = getattr(os, name)

        def call(*arguments, **keywords):
            calls.append(name)
            if len(calls) <= after or (kind == "full disk" and name != "fsync"):
                return real(*arguments, **keywords)
            if name == "fsync":
                os.ftruncate(arguments[0], os.fstat(arguments[0]).st_size // 2)
            happened.append(name)
            raise Killed if kind == "kill" else OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, dragoman.DragomanError):
        for name in ("fsync", "replace", "unlink"):
            patch.setattr(os, name, failing(name))
        yield happened
