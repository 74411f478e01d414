"""From the paths that the user typed to corpora: stems are expanded, sides paired, formats recognised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.corpus.inputs import Input
from dragoman.corpus.parallel import (
    Side,
    choose_sides,
    open_parallel,
    side_by_name,
    side_by_suffix,
    sides_of_stem,
)
from dragoman.corpus.parts import Part, Request
from dragoman.errors import DragomanError


@dataclass
class Found:
    files: list[Path]
    open: Callable[[Request], Part]


def discover(paths: Sequence[Path], request: Request) -> list[Found]:
    groups: list[tuple[list[Side], bool]] = []
    for path in paths:
        if path.exists() and not path.is_dir():
            input = Input(path)
            side = side_by_suffix(input, request) or side_by_name(input, request)
            if groups and groups[-1][1] and len(groups[-1][0]) == 1:
                groups[-1][0].append(side)
            else:
                groups.append(([side], True))
        elif sides := sides_of_stem(path, request):
            groups.append((sides, False))
        else:
            raise DragomanError(f"Cannot find {path}, either as a file or as the stem of two.")
    return [_parallel(sides, in_order) for sides, in_order in groups]


def _parallel(sides: list[Side], in_order: bool) -> Found:
    return Found(
        [Path(side.input.name) for side in sides],
        lambda request: open_parallel(*choose_sides(sides, request, in_order), request),
    )
