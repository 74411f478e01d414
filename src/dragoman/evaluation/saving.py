"""An evaluation's text as plain files, line by line, for reading and for other scoring tools."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from dragoman.errors import DragomanError
from dragoman.evaluation.results import Evaluation, EvaluationSet
from dragoman.files import check_writable_folder, write_atomically
from dragoman.formats.pairs import one_line


def check_saving_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DragomanError(
            f"{folder} holds something else, and is left alone.", "Name a new or empty folder."
        )
    check_writable_folder(folder, folder)


def save_translations(folder: Path, test_set: EvaluationSet, results: Sequence[Evaluation]) -> None:
    """The pairs are saved too: with some left out, the corpus's own lines would not match."""
    files = {"source": test_set.sources, "reference": test_set.references}
    for number, result in enumerate(results, 1):
        files[f"{number}-" + re.sub(r"[^\w.-]", "_", PurePath(result.model).name)[:60]] = result.translations
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        write_atomically(folder / f"{name}.txt", "".join(f"{one_line(line)}\n" for line in lines))
