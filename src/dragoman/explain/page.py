"""The explorer: the data of an explanation, with the scripts that draw it, in one page."""

from typing import Any

from dragoman.explain.tokenized import printable
from dragoman.pages.rendering import render, render_standalone

_SCRIPTS = (
    "painting",
    "views",
    "sentences",
    "heat_map",
    "heads",
    "choices",
    "choosing",
    "saving",
    "explorer",
)
_TITLE_LENGTH = 80


def explorer_page(data: dict[str, Any]) -> str:
    return render_standalone(
        "explain/assets/explorer.html",
        [f"explain/assets/{name}.js" for name in _SCRIPTS],
        subject=printable(data["source"]["text"])[:_TITLE_LENGTH],
        facts=[data["model"]],
        source_language=data["source"]["language"],
        target_language=data["target"]["language"],
        data=data,
    )


def notebook_frame(page: str) -> str:
    return render("explain/assets/notebook.html", page=page)
