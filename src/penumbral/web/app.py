"""The page's routes. The server keeps nothing: the browser sends the file with each request."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from penumbral import examples, limits
from penumbral.render.export import FORMATS
from penumbral.web.answers import Work, joined_workbook, preview, result_as
from penumbral.web.form import job_forms
from penumbral.web.guard import LocalOnly
from penumbral.web.home import home_of
from penumbral.web.request import BODY_BYTES, TOO_LARGE
from penumbral.web.stream import answer_lines
from penumbral.web.words import linked

Endpoint = Callable[[Request], Awaitable[Response]]

_HERE = Path(__file__).parent
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".csv": "text/csv"}

_LAPTOP_WEIGHTS = {
    "speed": "0.3",
    "cost": "0.1",
    "battery": "0.3",
    "storage": "0.2",
    "build": "0.1",
}
_EXAMPLES: tuple[dict[str, Any], ...] = (
    {
        "label": "Hospital arrivals",
        "file": "arrivals.csv",
        "job": "forecast",
        "options": {"holidays": "US"},
    },
    {
        "label": "Four wards",
        "file": "wards.csv",
        "job": "forecast",
        "roles": {"ward": "id_col"},
        "options": {"total": "on"},
    },
    {"label": "Staff survey", "file": "survey.csv", "job": "cluster", "roles": {"team": "compare"}},
    {
        "label": "Council votes",
        "file": "votes.csv",
        "job": "cluster",
        "roles": {"party": "compare"},
    },
    {
        "label": "Laptops",
        "file": "laptops.csv",
        "job": "cluster",
        "options": {"method": "closure"},
        "weights": _LAPTOP_WEIGHTS,
    },
)


def create_app() -> Starlette:
    files = [
        *(_HERE / "static").iterdir(),
        _HERE.parent / "render" / "templates" / "base.css",
        *(examples.FOLDER / example["file"] for example in _EXAMPLES),
    ]
    routes = [
        Route("/", _page),
        Route("/result.joined.xlsx", _answering(joined_workbook), methods=["POST"]),
        Route("/home", _answering(home_of), methods=["POST"]),
        Route("/preview", _answering(preview), methods=["POST"]),
        *(
            Route(f"/result.{kind}", _answering(result_as(kind)), methods=["POST"])
            for kind in FORMATS
        ),
        *(Route(f"/{file.name}", _serving(file)) for file in files),
    ]
    return Starlette(routes=routes, middleware=[Middleware(LocalOnly)])


async def _page(request: Request) -> Response:
    templates = Environment(loader=PackageLoader("penumbral.web"), autoescape=True)
    setup = {
        "jobs": job_forms(),
        "examples": _EXAMPLES,
        "uploadBytes": limits.UPLOAD_BYTES,
        "tooLarge": TOO_LARGE,
    }
    return HTMLResponse(templates.get_template("page.html").render(setup=setup))


def _serving(file: Path) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])

    return endpoint


def _answering(work: Work) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        # Starlette's form parser would spool a large upload to disk.
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > BODY_BYTES:
                    return JSONResponse({"error": linked(TOO_LARGE)}, 413)
        except ClientDisconnect:
            return Response(status_code=400)
        return StreamingResponse(answer_lines(work, bytes(body)), media_type="application/x-ndjson")

    return endpoint
