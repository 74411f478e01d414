"""`dragoman serve`"""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import MODEL_HELP, Device, Engine, Threads, only_one
from dragoman.errors import DragomanError
from dragoman.machine import thread_count

_KEY_VARIABLE = "DRAGOMAN_API_KEY"
_LANGUAGE_HELP = "language, to choose a model or for a model that does not say. May be repeated."


def serve(
    models: Annotated[
        list[str] | None,
        Option(
            "--model", "-m", metavar="MODEL", help=f"{MODEL_HELP} May be repeated.", show_default="starter"
        ),
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 5000,
    api_key: Annotated[
        str | None,
        Option(metavar="KEY", help="The key that clients must send.", show_default=f"${_KEY_VARIABLE}"),
    ] = None,
    sources: Annotated[
        list[str] | None, Option("--from", metavar="LANG", help=f"Source {_LANGUAGE_HELP}")
    ] = None,
    targets: Annotated[
        list[str] | None, Option("--to", metavar="LANG", help=f"Target {_LANGUAGE_HELP}")
    ] = None,
    memory: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="Earlier translations to reuse. May be repeated.")
    ] = None,
    glossaries: Annotated[
        list[Path] | None, Option("--glossary", metavar="FILE", help="Terms and their translations.")
    ] = None,
    corrections: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A TSV to add users' corrections to. They are reused at once."),
    ] = None,
    engine: Engine = "auto",
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Serve models over HTTP: a web page, and an API that LibreTranslate's clients can use."""
    from dragoman.server.catalog import Catalog, load_catalog
    from dragoman.server.resources import Resources
    from dragoman.server.run import run_server

    key = os.environ.get(_KEY_VARIABLE) if api_key is None else api_key
    if key is not None and not key.strip():  # Most likely a shell variable that was never set.
        raise DragomanError(
            "The API key is empty.", f"Give a key, or leave out --api-key and {_KEY_VARIABLE}."
        )
    count = thread_count(threads)
    files = only_one(glossaries, "--glossary"), only_one(corrections, "--corrections")

    def load() -> tuple[Catalog, Resources]:
        catalog = load_catalog(models or [], sources or [], targets or [], engine, count, device)
        return catalog, Resources(catalog, memory or [], *files)

    run_server(load, host, port, key, count)
