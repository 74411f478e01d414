"""`dragoman explain`"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragoman.cli.options import Device, Engine, From, Model, Threads, To

log = logging.getLogger(__name__)


def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="One sentence.")],
    model: Model = None,
    source_language: From = None,
    target_language: To = None,
    target: Annotated[
        str | None, Option(metavar="TEXT", help="Explain this translation instead of the model's own.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The explorer (.html), a figure (.svg, .png, .pdf) or the data (.json).",
            show_default="a heat map in the terminal",
        ),
    ] = None,
    engine: Engine = "auto",
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Show which words the model looked at, and what else it might have written."""
    from rich.console import Console

    from dragoman.explain.explanation import output_format
    from dragoman.translator import Translator

    if output:
        output_format(output)
    translator = Translator.load(
        model, source_language, target_language, engine=engine, threads=threads, device=device
    )
    explanation = translator.explain(text, target)
    for note in explanation.notes:
        log.warning("%s", note)
    if output:
        explanation.save(output)
        log.info("Wrote %s.", output)
    else:
        Console().print(explanation, soft_wrap=True)
