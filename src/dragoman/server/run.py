"""Listening on a port until told to stop."""

import errno
import logging
import os
import signal
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from dragoman.errors import Advice, DragomanError
from dragoman.server.app import create_app
from dragoman.server.catalog import Catalog
from dragoman.server.connections import protocol_for
from dragoman.server.gate import is_loopback
from dragoman.server.limits import Limits
from dragoman.server.resources import Resources

log = logging.getLogger(__name__)


def run_server(
    load: Callable[[], tuple[Catalog, Resources]], host: str, port: int, api_key: str | None, threads: int
) -> None:
    """The port is taken first, so that a clash is reported before the models load."""
    with bind(host, port) as listener:
        (catalog, resources), limits = load(), Limits()
        address, port = listener.getsockname()[:2]
        app = create_app(catalog, threads, limits, api_key, is_loopback(address), resources)
        listener.listen()
        announce(catalog, address, port, api_key)
        _silence_others()
        # Uvicorn finishes the requests in flight, then raises the signal again. That is no failure.
        server = http_server(app, limits)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        server.run([listener])


def bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise DragomanError(
            f"Cannot listen on {host!r}: there is no such address.", Advice("Check {host}.")
        ) from None
    family, kind, protocol, _, address = min(found, key=lambda one: one[0] != socket.AF_INET)
    listener = socket.socket(family, kind, protocol)
    if os.name == "posix":  # There it allows a quick restart; on Windows it would steal a port in use.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        wrong = "host" if error.errno == errno.EADDRNOTAVAIL else "port"
        raise DragomanError(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).lower()}.",
            Advice("Choose another {}.", Advice.option(wrong)),
        ) from None
    return listener


def announce(catalog: Catalog, address: str, port: int, api_key: str | None) -> None:
    for model in catalog.models:
        log.info("%s: %s", model, catalog.describe(model))
        if pivots := catalog.pivots(model):
            log.info("  Pairs that go through English: %s", len(pivots))
    if api_key is None and not is_loopback(address):
        advice = Advice("To guard it, give {api_key} or set DRAGOMAN_API_KEY.")
        log.warning(Advice("Anyone who can reach this computer can use the server. {}", advice))
    log.info("Serving on http://%s:%s (Ctrl+C stops it)", f"[{address}]" if ":" in address else address, port)


def http_server(app: ASGIApp, limits: Limits) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http=protocol_for(limits),
            ws="none",
            lifespan="off",
            h11_max_incomplete_event_size=limits.body_bytes,  # Some clients put the text in the address.
            timeout_keep_alive=75,  # Longer than clients keep a connection, so none is closed under them.
            access_log=False,
            log_config=None,
            log_level="error",
            server_header=False,
        )
    )


def _silence_others() -> None:
    """Notices from the layers below are meant for a user at a terminal, and may quote that user's text."""
    logging.getLogger("dragoman.server").setLevel(logging.INFO)
    for name in ("dragoman", "python_multipart"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
