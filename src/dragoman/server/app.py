"""The application, put together."""

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response

from dragoman import __version__
from dragoman.server.admission import Admission
from dragoman.server.api import add_editing_routes, add_reading_routes, add_working_routes
from dragoman.server.catalog import Catalog
from dragoman.server.editing import Editing
from dragoman.server.gate import ErrorForm, NoStrangers, describe_failure
from dragoman.server.limits import Limits
from dragoman.server.resources import Resources
from dragoman.server.service import Service
from dragoman.server.site import add_site
from dragoman.server.tasks import Tasks

_DESCRIPTION = (
    "Compatible with LibreTranslate's clients. Send fields as a JSON object, as a form or in the query "
    'string. Every error is {"error": "text"}.'
)


def create_app(
    catalog: Catalog,
    threads: int,
    limits: Limits,
    api_key: str | None = None,
    loopback_only: bool = True,
    resources: Resources | None = None,
) -> FastAPI:
    app = FastAPI(
        title="Dragoman",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's two viewers load their scripts from the internet.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # A trace could hold users' text.
        exception_handlers={HTTPException: _refused},
    )
    tasks, admission = Tasks(catalog, limits, resources), Admission(api_key, limits)
    service, editing = Service(tasks, threads), Editing(tasks)
    add_working_routes(app, service, admission)
    add_editing_routes(app, editing, admission)
    add_reading_routes(app, service, admission.needs_key, editing.keeps_corrections)
    add_site(app)
    # The last one added is the outermost.
    app.add_middleware(ErrorForm)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["Content-Disposition", "Retry-After"],
    )
    if not admission.needs_key:
        app.add_middleware(NoStrangers, loopback_only=loopback_only)
    return app


async def _refused(request: object, error: Exception) -> Response:
    return describe_failure(error)
