"""The notebook runs from top to bottom, and shows what its text says that it shows."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

LESSON = Path(__file__).parent.parent / "examples" / "lesson.ipynb"


@pytest.mark.slow
def test_the_lesson_runs(tmp_path):
    notebook = nbformat.read(LESSON, as_version=4)
    stored_pictures = pictures(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    printed = "".join(output.get("text", "") for output in outputs(notebook))
    right = dict(re.findall(r"(\w+) +4 clauses: +(\d+)%", printed))
    assert int(right["bahdanau"]) > int(right["seq2seq"]) + 30
    assert re.search(r"next token: +▁rouge", printed)
    assert pictures(notebook) == stored_pictures > 0
    assert not list(tmp_path.iterdir())


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def pictures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs(notebook))
