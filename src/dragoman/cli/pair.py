"""`dragoman pair`"""

import json
import logging
import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragoman.cli.options import Encoding, Threads

log = logging.getLogger(__name__)

_CONTROL = re.compile("[\x7f-\x9f\ud800-\udfff]")  # A name or key may have these, and `json` leaves them.


def _as_escape(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


def pair(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A document, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="TARGET", help="Its translation, or a folder of them.")],
    source_language: Annotated[str, Option("--from", metavar="LANG", help="The language of SOURCE.")],
    target_language: Annotated[str, Option("--to", metavar="LANG", help="The language of TARGET.")],
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A model of either direction, or none.",
            show_default="one that is on this computer",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.tsv|.tmx", help="Add the pairs to this.")
    ] = None,
    min_confidence: Annotated[
        float, Option(metavar="0..1", help="Leave out pairs that are less sure.")
    ] = 0.5,
    as_json: Annotated[
        bool,
        Option("--json", help="Print each pair with its confidence and place, and then what was left out."),
    ] = False,
    format: Annotated[str | None, Option(metavar="NAME", help="The files' format, as for translate.")] = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Make a memory from documents and their translations. Prints the sentence pairs as TSV."""
    import dragoman

    found = dragoman.pair(
        source,
        target,
        source_language,
        target_language,
        model=model,
        output=output,
        min_confidence=min_confidence,
        format=format,
        encoding=encoding,
        threads=threads,
    )
    if as_json:
        for one in (*found.pairs, *found.left_out):
            print(_CONTROL.sub(_as_escape, json.dumps(one.to_json(), ensure_ascii=False)))
    elif output is None:
        sys.stdout.writelines(f"{one.source}\t{one.target}\n" for one in found.pairs)
    sys.stdout.flush()
    log.info(found.summary())
