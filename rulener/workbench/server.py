"""A page and its requests over HTTP, for this machine's user alone."""

import inspect
import json
import os
import secrets
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, ClassVar

from rulener.errors import RuleError, RulenerError
from rulener.extras import needs_extra
from rulener.workbench.process import SupersededError

with needs_extra("ui"):
    import pydantic
    import uvicorn
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.requests import Request
    from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
    from starlette.routing import Route
    from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8427
MOST_REQUEST_BYTES = 150_000_000
_STATIC = Path(__file__).with_name("static")
_BASE_CSS = Path(__file__).parents[1] / "report/templates/base.css"
_KINDS = {".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageApi:
    """What a page can ask for. Each public coroutine is one request, and its parameters are the request's fields.

    Those are checked against their annotations. A `RulenerError` goes to the page as `{"error": ...}`.
    """

    page: ClassVar[str]
    """Its HTML file in `static/`, where TOKEN stands for the token."""
    is_finished = False
    """A request sets this to stop the server once it is answered."""

    def close(self) -> None:
        """Called as the server stops, before it waits for open requests."""


class Gate:
    """Refuses a request without the token, and one that another site has the browser make."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "http" or not self._admits(Request(scope)):
            app = PlainTextResponse("Open the whole address that rulener printed.", 403, _HEADERS)
        await app(scope, receive, send)

    def _admits(self, request: Request) -> bool:
        host, token = request.headers.get("host"), request.query_params.get("token", "")
        is_own = host in self._hosts and request.headers.get("origin") in (None, f"http://{host}")
        return is_own and secrets.compare_digest(token.encode(errors="replace"), self._token)


def create_app(api: PageApi, token: str, port: int) -> Starlette:
    assets = {path.name: path for path in [*_STATIC.iterdir(), _BASE_CSS] if path.suffix in _KINDS}

    async def page(request: Request) -> Response:
        return HTMLResponse((_STATIC / api.page).read_text("utf-8").replace("TOKEN", token), headers=_HEADERS)

    async def asset(request: Request) -> Response:
        path = assets[request.url.path[1:]]
        return FileResponse(path, headers=_HEADERS, media_type=_KINDS[path.suffix])

    routes = [Route("/", page), *(Route(f"/{name}", asset) for name in assets)]
    for name, method in inspect.getmembers(api, inspect.iscoroutinefunction):
        if not name.startswith("_"):
            routes.append(Route(f"/api/{name}", _endpoint(method), methods=["POST"]))
    return Starlette(routes=routes, middleware=[Middleware(Gate, token, port)])


def _endpoint(method: Callable[..., Awaitable[object]]) -> Callable[[Request], Awaitable[Response]]:
    parameters: dict[str, Any] = {
        name: (one.annotation, ... if one.default is one.empty else one.default)
        for name, one in inspect.signature(method, eval_str=True).parameters.items()
    }
    model = pydantic.create_model(method.__name__, __config__={"extra": "forbid", "defer_build": True}, **parameters)

    async def endpoint(request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return _json({"error": "this is too large for the page; name the file on the command line"}, 413)
        try:
            fields = dict(model.model_validate(await request.json()))
        except pydantic.ValidationError as error:
            reasons = (": ".join(map(str, [*one["loc"], one["msg"]])) for one in error.errors())
            return _json({"error": f"not a request of this page: {'; '.join(reasons)}"}, 400)
        except (ValueError, RecursionError) as error:
            return _json({"error": f"not a request of this page: {error}"}, 400)
        try:
            return _json(await method(**fields))
        except SupersededError:
            return _json({"superseded": True})
        except (RulenerError, OSError) as error:
            return _json({"error": error.reason if isinstance(error, RuleError) else str(error)})

    return endpoint


def _json(value: object, status: int = 200) -> Response:
    """In ASCII, as a document may hold half of a surrogate pair."""
    return Response(json.dumps(value), status, _HEADERS, "application/json")


def listen(port: int | None) -> socket.socket:
    """Without a port: the usual one, or the first after it that is free."""
    for candidate in [*range(USUAL_PORT, USUAL_PORT + 20), 0] if port is None else [port]:
        try:
            listener = socket.create_server((LOOPBACK, candidate))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for its body
            return listener
    raise RulenerError(f"cannot listen on port {candidate}: {reason}; choose another with --port")


def serve(api: PageApi, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Until the process is interrupted, or the page has finished. `announce` gets the address."""
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]

    class PageServer(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or api.is_finished

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            api.close()
            await super().shutdown(sockets)

    app = create_app(api, token, port)
    config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2)
    announce(f"http://{LOOPBACK}:{port}/?token={token}")
    PageServer(config).run([listener])
