"""The `dragoman` command. Each command imports its work late, so that `--help` is instant."""

import atexit
import gc
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn, TextIO

import typer

from dragoman import __version__
from dragoman.cli.align import align
from dragoman.cli.corpus import corpus
from dragoman.cli.evaluate import evaluate
from dragoman.cli.explain import explain
from dragoman.cli.export import export
from dragoman.cli.info import info
from dragoman.cli.models import models
from dragoman.cli.pair import pair
from dragoman.cli.serve import serve
from dragoman.cli.train import train
from dragoman.cli.translate import translate
from dragoman.cli.wording import on_the_command_line, printable
from dragoman.errors import Advice, DragomanError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(train)
app.command()(translate)
app.command()(evaluate)
app.command()(align)
app.command()(explain)
app.command()(models)
app.command()(info)
app.command()(export)
app.command()(corpus)
app.command()(pair)
app.command()(serve)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dragoman {__version__}")
        raise typer.Exit


@app.callback()
def _dragoman(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Train translators, translate with them, and see which words led to which."""


class _StandardError(logging.Handler):
    """Looks up sys.stderr for each message, since a progress bar swaps it to print above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        text = (
            record.msg.worded(on_the_command_line) if isinstance(record.msg, Advice) else record.getMessage()
        )
        print(printable(label + text), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    _collect_less()
    _prepare_streams()
    logger = logging.getLogger("dragoman")
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.INFO)
    try:
        try:
            app(arguments, prog_name="dragoman")
        finally:
            _flush_output()
    except DragomanError as error:
        _fail(error.worded(on_the_command_line))
    except BrokenPipeError:  # The reader has left, as `head` does.
        sys.exit(141)
    except OSError as error:  # Such as a full disk behind standard output.
        _fail(str(error))


def _collect_less() -> None:
    """Imports make objects that live to the end. Searching them for garbage slows every start and exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _prepare_streams() -> None:
    """Python has None for a stream that was closed before it started, as after the shell's `>&-`."""
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    sys.stdout = sys.stdout or _pipe_without_reader()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _pipe_without_reader() -> TextIO:
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w")


def _flush_output() -> None:
    """Left until Python ends, a failure could not be handled. After one, Python must not try again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(message: str) -> NoReturn:
    print(printable(f"error: {message}"), file=sys.stderr)
    sys.exit(2)
