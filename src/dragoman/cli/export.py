"""`dragoman export`"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragoman.cli.options import MODEL_HELP

log = logging.getLogger(__name__)


def export(
    model: Annotated[str, Argument(metavar="MODEL", help=MODEL_HELP)],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a Transformer as a plain CTranslate2 folder, for use without Dragoman."""
    from dragoman.engines.export.folder import export as run

    run(model, output)
    log.info("Exported to %s. Its README.md shows how to use it.", output)
