"""The web page and the API's docs: the files of page/, served as they are."""

from pathlib import Path

from fastapi import FastAPI
from starlette.responses import Response
from starlette.routing import Route

_FOLDER = Path(__file__).with_name("page")
_ADDRESSES = {"index.html": "/", "docs.html": "/docs"}
# Spelt out because the mimetypes module asks Windows' registry, which often calls scripts plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

_OWN_FILES_ONLY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# The explorer is one page with its script inline. It gets no origin and no network.
_SANDBOXED = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data: blob:; frame-ancestors 'self'"
)


def add_site(app: FastAPI) -> None:
    for file in sorted(_FOLDER.iterdir()):
        if file.suffix in _TYPES:
            address = _ADDRESSES.get(file.name, f"/page/{file.name}")
            app.router.routes.append(_route(address, file))


def _route(address: str, file: Path) -> Route:
    content = file.read_bytes()
    headers = {
        "Content-Security-Policy": _SANDBOXED if file.name == "frame.html" else _OWN_FILES_ONLY,
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }

    async def serve(request: object) -> Response:
        return Response(content, headers=headers, media_type=_TYPES[file.suffix])

    return Route(address, serve, include_in_schema=False)
