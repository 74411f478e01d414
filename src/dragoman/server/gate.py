"""The outer layers of the server: who may call it, and what is said when a request fails."""

import logging
import re
import traceback
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dragoman.errors import DragomanError, NotOffered

log = logging.getLogger(__name__)

# The options that a request can give too.
_FIELDS = {
    "formality": "formality",
    "source_language": "source",
    "target_language": "target",
    "target": "translation",
    "model": "model",
    "prefix": "prefix",
    "encoding": "encoding",
}
_ORIGIN = re.compile(r"([a-z][a-z\d+.-]*)://(.*)")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"


def error_response(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)


class NoStrangers:
    """Any web page can make its visitor's browser call a server on loopback. With no key, this stops it.

    Such a call names the page in Origin. A page that points its own domain at 127.0.0.1 is not foreign
    to the browser, but shows in Host. Programs, browser extensions and local pages pass.
    """

    def __init__(self, app: ASGIApp, loopback_only: bool) -> None:
        self._app, self._loopback_only = app, loopback_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        if self._loopback_only and not is_loopback(_without_port(host)):
            refusal = (
                "This server answers only as localhost. To reach it by another name, give it an API key."
            )
        elif origin is not None and not _is_trusted(origin, host):
            refusal = "Other web sites may use this server only if it is started with an API key."
        else:
            return await self._app(scope, receive, send)
        return await error_response(403, refusal, {"Connection": "close"})(scope, receive, send)


def _is_trusted(origin: str, host: str) -> bool:
    if not (parts := _ORIGIN.fullmatch(origin.lower())):  # "null": any site can make a sandboxed frame.
        return False
    scheme, address = parts.groups()
    return scheme not in ("http", "https") or address == host.lower() or is_loopback(_without_port(address))


def _without_port(address: str) -> str:
    return re.sub(r":\d{1,5}$", "", address)


class ErrorForm:
    """Answers a failure as {"error": ...}."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:
            await describe_failure(error)(scope, receive, send)


def in_a_request(name: str, value: str) -> str:
    if name not in _FIELDS:
        raise NotOffered
    return f"the field {_FIELDS[name]}" + (f" set to {value}" if value else "")


def describe_failure(error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return error_response(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, DragomanError):
        return error_response(400, error.worded(in_a_request))
    # The exception's own message is left out: it may quote the user's text.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, frames.rstrip())
    return error_response(500, "The server failed on this request. Its log says where.")
