"""A request's fields, from the query string and from a body in JSON, a form or multipart."""

import asyncio
import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import from_json
from python_multipart.multipart import File, FormParser, parse_options_header
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from dragoman.errors import DragomanError

_MOST_FIELDS = 4_000
_NOT_UTF8 = "The request's text is not valid UTF-8. Send it in that encoding."


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


async def read_fields(request: Request, most_bytes: int, silence_seconds: float) -> dict[str, Any]:
    """Where the body and the query string give the same field, the body's stands."""
    body = await _read_body(request, most_bytes, silence_seconds)
    kind, parameters = parse_options_header(request.headers.get("content-type"))
    fields = _form(request.scope["query_string"])
    if not body:
        return fields
    if kind.lower() == b"multipart/form-data":
        return fields | await asyncio.to_thread(_multipart, body, parameters.get(b"boundary"))
    body = body.removeprefix(codecs.BOM_UTF8)
    # JSON is often sent under another label: curl's default is that of a form.
    is_json = kind.lower().endswith(b"json") or body.lstrip().startswith(b"{")
    return fields | (_json(body) if is_json else _form(body))


async def _read_body(request: Request, most_bytes: int, silence_seconds: float) -> bytes:
    chunks, size = [], 0
    _check_size(int(request.headers.get("content-length", 0)), most_bytes)
    while True:
        try:
            async with asyncio.timeout(silence_seconds):
                message = await request.receive()
        except TimeoutError:
            raise HTTPException(
                408, "The rest of the request did not come.", {"Connection": "close"}
            ) from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(message.get("body", b""))
        _check_size(size := size + len(chunks[-1]), most_bytes)
        if not message.get("more_body"):
            return b"".join(chunks)


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        message = f"The request is larger than the limit of {most_bytes:,} bytes. Send it in parts."
        raise HTTPException(413, message, {"Connection": "close"})  # Or the rest would still be read.


def _json(body: bytes) -> dict[str, Any]:
    try:
        # Unlike the json module, this refuses lone surrogates and deep nesting.
        fields = from_json(body, allow_inf_nan=False, cache_strings=False)
    except ValueError as error:
        raise DragomanError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise DragomanError('The JSON must be an object, such as {"q": "Hello", ...}.')
    return fields


def _form(encoded: bytes) -> dict[str, Any]:
    if not encoded:
        return {}
    try:
        return _gathered(parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=_MOST_FIELDS))
    except UnicodeDecodeError:
        raise DragomanError(_NOT_UTF8) from None
    except ValueError:
        raise _too_many_fields() from None


def _multipart(body: bytes, boundary: bytes | None) -> dict[str, Any]:
    parts: list[Any] = []
    ends: list[bool] = []

    def add(part: Any) -> None:
        parts.append(part)
        if len(parts) > _MOST_FIELDS:
            raise _too_many_fields()

    try:
        in_memory = {"MAX_MEMORY_FILE_SIZE": len(body) + 1}
        parser = FormParser(
            "multipart/form-data", add, add, lambda: ends.append(True), boundary, None, in_memory
        )
        parser.write(body)
        if not ends:
            raise ValueError("cut short")
        return _gathered((part.field_name.decode(), _value(part)) for part in parts)
    except UnicodeDecodeError:
        raise DragomanError(_NOT_UTF8) from None
    except ValueError:
        raise DragomanError("The body is not valid multipart/form-data, or it is cut short.") from None


def _value(part: Any) -> str | Upload:
    if not isinstance(part, File):
        return (part.value or b"").decode()
    part.file_object.seek(0)
    return Upload((part.file_name or b"").decode(errors="replace"), part.file_object.read())


def _gathered(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is given twice becomes a list, so that nothing is passed over in silence."""
    values: dict[str, list[Any]] = {}
    for name, value in items:
        values.setdefault(name, []).append(value)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def _too_many_fields() -> DragomanError:
    return DragomanError(f"The request has more than {_MOST_FIELDS:,} fields.")
