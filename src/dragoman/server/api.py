"""The routes. LibreTranslate's clients send their fields in any of three ways, and FastAPI reads only
one way for a route, so each route takes the bare request and declares its fields for the docs alone."""

from typing import Any, NoReturn
from urllib.parse import quote

from fastapi import FastAPI, HTTPException, Request, Response

from dragoman.formats.registry import ALL_SUFFIXES
from dragoman.server import schemas
from dragoman.server.admission import Admission
from dragoman.server.catalog import Catalog
from dragoman.server.editing import Editing
from dragoman.server.service import Service
from dragoman.text import languages

_ENCODINGS = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Error, "description": description}
    for status, description in {
        400: "A field or the key is missing or malformed, no model fits, or a limit is passed",
        403: "The key is wrong, the caller is a foreign web page, or the server keeps no corrections",
        413: "The body is too large",
        429: "The queue is full",
    }.items()
}


def _described(fields: type[schemas.Fields], answer: Any, encodings: tuple[str, ...] = _ENCODINGS) -> Any:
    content = {encoding: {"schema": fields.model_json_schema()} for encoding in encodings}
    return {
        "response_model": answer,
        "responses": _ERRORS,
        "openapi_extra": {"requestBody": {"content": content}},
    }


def add_working_routes(app: FastAPI, service: Service, admission: Admission) -> None:
    @app.post("/translate", **_described(schemas.TranslateFields, schemas.Translated))
    async def translate(request: Request) -> Response:
        """Translate a text, or an array of texts."""
        return await admission.answer(request, schemas.TranslateFields, service.translate)

    @app.post("/detect", **_described(schemas.DetectFields, list[schemas.Detected]))
    async def detect(request: Request) -> Response:
        """Name the language of a text, or of each in an array, with a confidence from 0 to 100."""
        return await admission.answer(request, schemas.DetectFields, lambda fields: service.detect(fields.q))

    @app.post("/translate_file", **_described(schemas.FileFields, schemas.TranslatedFile, _ENCODINGS[2:]))
    async def translate_file(request: Request) -> Response:
        """Translate a document, keeping its form. The answer says where to fetch the result."""
        url = f"{request.base_url}download_file/"
        return await admission.answer(
            request, schemas.FileFields, lambda one: service.translate_file(one, url)
        )


def add_editing_routes(app: FastAPI, editing: Editing, admission: Admission) -> None:
    @app.post("/suggest", **_described(schemas.SuggestFields, schemas.Success))
    async def suggest(request: Request) -> Response:
        """Add a corrected translation to the server's corrections. It counts from the next request on."""
        if not editing.keeps_corrections:
            return await admission.answer(request, schemas.Fields, _refuse_suggestion)
        return await admission.answer(request, schemas.SuggestFields, editing.suggest)

    @app.post("/sentences", **_described(schemas.SentencesFields, schemas.Sentences))
    async def sentences(request: Request) -> Response:
        """Cut a text into the sentences that would be translated, with wrapped lines joined."""
        return await admission.answer(request, schemas.SentencesFields, editing.sentences)

    @app.post("/next_words", **_described(schemas.NextWordsFields, schemas.NextWords))
    async def next_words(request: Request) -> Response:
        """The likeliest words after the beginning of a translation, each with the rest that would follow."""
        return await admission.answer(request, schemas.NextWordsFields, editing.next_words)

    @app.post("/align", **_described(schemas.AlignFields, schemas.Aligned))
    async def align(request: Request) -> Response:
        """Link the words of a sentence to those of a given translation."""
        return await admission.answer(request, schemas.AlignFields, editing.align)

    @app.post("/explain", **_described(schemas.ExplainFields, dict[str, Any]))
    async def explain(request: Request) -> Response:
        """The attention behind the translation of a sentence: its data, or a page in the field html."""
        return await admission.answer(request, schemas.ExplainFields, editing.explain)

    @app.post("/tmx", **_described(schemas.TmxFields, schemas.Tmx))
    async def tmx(request: Request) -> Response:
        """Write pairs of sentences as a translation memory."""
        return await admission.answer(request, schemas.TmxFields, editing.tmx)


def _refuse_suggestion(fields: schemas.Fields) -> NoReturn:
    raise HTTPException(403, "This server keeps no corrections. Whoever runs it can name a file for them.")


def add_reading_routes(app: FastAPI, service: Service, needs_key: bool, suggestions: bool) -> None:
    listed, page_settings = _languages(service.catalog), _settings(service, needs_key, suggestions)
    gone = {"model": schemas.Error, "description": "There is no such file, or it has expired"}

    @app.get("/download_file/{name}", response_class=Response, responses={"4XX": gone})
    async def download_file(name: str) -> Response:
        """Fetch a translated document."""
        if (download := service.downloads.get(name)) is None:
            raise HTTPException(404, "There is no such file, or it has expired. Translate it again.")
        return Response(download.content, headers=_as_attachment(name, download.filename))

    @app.post("/languages", include_in_schema=False)  # Some clients send everything by POST.
    @app.get("/languages")
    async def list_languages() -> list[schemas.Language]:
        """The languages, and what each can be translated into."""
        return listed

    @app.get("/frontend/settings")
    async def settings() -> dict[str, Any]:
        """What a user interface needs to know: limits, file formats, models, and whether a key is needed."""
        return page_settings

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the models are loaded."""
        return {"status": "ok"}


def _as_attachment(name: str, filename: str) -> dict[str, str]:
    """A browser must never show a translated page as one of this server's own."""
    return {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f"attachment; filename={name}; filename*=UTF-8''{quote(filename, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }


def _languages(catalog: Catalog) -> list[schemas.Language]:
    """Clients take their codes from this list, so beside a model's cmn-Hans it must have zh."""
    spellings = {code: dict.fromkeys([code, languages.everyday_code(code)]) for code in catalog.languages}
    targets: dict[str, dict[str, None]] = {code: {} for codes in spellings.values() for code in codes}
    for offer in catalog.offers:
        for source in spellings[offer.source]:
            targets[source] |= spellings[offer.target]
    return [{"code": code, "name": languages.name(code), "targets": list(targets[code])} for code in targets]


def _settings(service: Service, needs_key: bool, suggestions: bool) -> dict[str, Any]:
    catalog, first = service.catalog, service.catalog.offers[0]
    return {
        "charLimit": service.limits.characters,
        "frontendTimeout": 250,
        "apiKeys": needs_key,
        "keyRequired": needs_key,
        "suggestions": suggestions,
        "filesTranslation": True,
        "supportedFilesFormat": list(ALL_SUFFIXES),
        "language": {
            side: {"code": code, "name": languages.name(code)}
            for side, code in (("source", first.source), ("target", first.target))
        },
        "fileSizeLimit": service.limits.file_bytes,
        "models": [
            {
                "name": name,
                "pairs": [[offer.source, offer.target] for offer in catalog.of(name)],
                "throughEnglish": catalog.pivots(name),
                "formality": [
                    [offer.source, offer.target, offer.formality]
                    for offer in catalog.of(name)
                    if offer.formality
                ],
            }
            for name in catalog.models
        ],
        "rightToLeft": [code for code in catalog.languages if languages.is_right_to_left(code)],
    }
