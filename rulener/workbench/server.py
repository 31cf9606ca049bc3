"""The workbench over HTTP, for this machine's user alone."""

import inspect
import json
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from rulener.errors import RuleError, RulenerError
from rulener.extras import needs_extra
from rulener.language.reuse import keep_for_next_load
from rulener.workbench.disk import ChangedOnDiskError
from rulener.workbench.process import SupersededError

with needs_extra("ui"):
    import uvicorn
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.requests import Request
    from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
    from starlette.routing import Route
    from starlette.types import ASGIApp, Receive, Scope, Send

    from rulener.workbench.api import Workbench

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8427  # A browser keeps unsaved rules by address, so the port should be the same from run to run.
MOST_REQUEST_BYTES = 150_000_000
_STATIC = Path(__file__).with_name("static")
_ASSETS = {
    "app.js": (_STATIC / "app.js", "text/javascript"),
    "app.css": (_STATIC / "app.css", "text/css"),
    "base.css": (Path(__file__).parents[1] / "report/templates/base.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """Refuses a request without the token, and one that another site has the browser make."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "http" or not self._admits(Request(scope)):
            app = PlainTextResponse("Open the whole address that `rulener ui` printed.", 403, _HEADERS)
        await app(scope, receive, send)

    def _admits(self, request: Request) -> bool:
        host, token = request.headers.get("host"), request.query_params.get("token", "")
        is_own = host in self._hosts and request.headers.get("origin") in (None, f"http://{host}")
        return is_own and secrets.compare_digest(token.encode(errors="replace"), self._token)


def create_app(workbench: Workbench, token: str, port: int) -> Starlette:
    methods = dict(inspect.getmembers(workbench, inspect.iscoroutinefunction))

    async def page(request: Request) -> Response:
        return HTMLResponse((_STATIC / "index.html").read_text("utf-8").replace("TOKEN", token), headers=_HEADERS)

    async def asset(request: Request) -> Response:
        path, kind = _ASSETS[request.url.path[1:]]
        return FileResponse(path, headers=_HEADERS, media_type=kind)

    async def call(request: Request) -> Response:
        method = methods[request.url.path.removeprefix("/api/")]
        if int(request.headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return _json({"error": "this is too large for the page; name the file on the command line"}, 413)
        try:
            fields = inspect.signature(method).bind(**await request.json()).arguments
        except (ValueError, TypeError, RecursionError) as error:
            return _json({"error": f"not a request of the workbench: {error}"}, 400)
        try:
            return _json(await method(**fields))
        except SupersededError:
            return _json({"superseded": True})
        except ChangedOnDiskError as error:
            return _json({"error": str(error), "changed": error.path})
        except (RulenerError, OSError) as error:
            return _json({"error": error.reason if isinstance(error, RuleError) else str(error)})

    routes = [Route("/", page), *(Route(f"/{name}", asset) for name in _ASSETS)]
    routes += [Route(f"/api/{name}", call, methods=["POST"]) for name in methods]
    return Starlette(routes=routes, middleware=[Middleware(Gate, token, port)])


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


def serve(workbench: Workbench, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Until the process is interrupted. `announce` gets the address."""
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]

    class WorkbenchServer(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            workbench.close()  # or it would wait for a request that is learning
            await super().shutdown(sockets)

    keep_for_next_load()
    app = create_app(workbench, token, port)
    config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2)
    announce(f"http://{LOOPBACK}:{port}/?token={token}")
    WorkbenchServer(config).run([listener])
