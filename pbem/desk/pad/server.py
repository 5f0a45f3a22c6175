"""The web server of a served pad. It speaks only to the page that it has served, on this computer."""

import secrets
import socket
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import BoundedSemaphore, Lock, Timer
from typing import Any

import msgspec

from pbem import limits
from pbem.desk.pad.tables import Question, ViewTable
from pbem.errors import PbemError

LOOPBACK = "127.0.0.1"
_QUESTIONS = ("check", "choices", "submit", "stand-in")
_SAFEGUARDS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class PadServer(ThreadingTCPServer):
    """Listens from the moment that it is made. Port 0 takes any that is free."""

    daemon_threads = True
    allow_reuse_address = not hasattr(socket, "SO_EXCLUSIVEADDRUSE")  # on Windows it would let others share the port

    def __init__(self, table: ViewTable, port: int = 0) -> None:
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise PbemError(f"Port {port} cannot be used: {error.strerror}. Name another with --port.") from None
        self.table = table
        self.turn = Lock()
        """Held while the table is asked, since it answers one question at a time."""
        self.token = secrets.token_urlsafe(24)
        self.host = f"{LOOPBACK}:{self.server_address[1]}"
        self._vacancies = BoundedSemaphore(limits.PAD_CONNECTIONS)

    @property
    def address(self) -> str:
        """The page's address, which holds the token."""
        return f"http://{self.host}/{self.token}/"

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._vacancies.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with suppress(ConnectionError):  # a browser hangs up whenever a page is closed
                super().finish_request(request, client_address)
        finally:
            self._vacancies.release()


class _Handler(BaseHTTPRequestHandler):
    """Answers one request, and closes the connection."""

    server: PadServer
    timeout = limits.PAD_SECONDS
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self._patience = Timer(limits.PAD_SECONDS, self._stop_listening)
        self._patience.daemon = True
        self._patience.start()
        try:
            super().handle()
        finally:
            self._patience.cancel()

    def _stop_listening(self) -> None:
        """Cut short a request that comes in too slowly. An answer that is being worked out can still be sent."""
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RD)

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: every path holds the token."""

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def _respond(self) -> None:
        status, kind = HTTPStatus.OK, "text/html" if self.command == "GET" else "application/json"
        try:
            body = self._answer(self._admitted())
        except _Refused as refused:
            status, kind, body = refused.status, "text/plain", str(refused).encode()
        except (PbemError, OSError) as error:
            status, kind, body = HTTPStatus.CONFLICT, "text/plain", str(error).encode()
        except Exception as error:  # the page must hear of it, and the player's orders are safe there
            fault = f"pbem has met a fault of its own: {type(error).__name__}: {error}"
            status, kind, body = HTTPStatus.INTERNAL_SERVER_ERROR, "text/plain", fault.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _SAFEGUARDS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _admitted(self) -> str:
        """What a request asks for, once it is known to come from the pad's own address."""
        server, origins = self.server, self.headers.get_all("Origin")
        if self.headers.get_all("Host") != [server.host]:  # as when another site's name is made to lead here
            raise _Refused(HTTPStatus.FORBIDDEN, f"This pad answers only as {server.host}.")
        if origins != [f"http://{server.host}"] and (origins or self.command == "POST"):
            raise _Refused(HTTPStatus.FORBIDDEN, "This pad answers only its own page.")
        token, slash, what = self.path.removeprefix("/").partition("/")
        if not (slash and secrets.compare_digest(token.encode(), server.token.encode())):
            raise _Refused(HTTPStatus.FORBIDDEN, 'Open the whole address that "pbem pad --serve" printed.')
        if what not in (_QUESTIONS if self.command == "POST" else ("",)):
            raise _Refused(HTTPStatus.NOT_FOUND, "There is no such page.")
        return what

    def _answer(self, what: str) -> bytes:
        question = self._question() if what else None
        with self.server.turn:
            table = self.server.table
            return msgspec.json.encode(table.answer(what, question)) if question else table.page().encode()

    def _question(self) -> Question:
        length = self.headers.get("Content-Length", "")
        if self.headers.get_content_type() != "application/json":
            raise _Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A question is JSON.")
        if not (length.isascii() and length.isdigit()):
            raise _Refused(HTTPStatus.LENGTH_REQUIRED, "A question must give its length.")
        if len(length) > len(str(limits.ORDERS_BYTES)) or int(length) > limits.ORDERS_BYTES:
            too_large = f"The orders are over the limit of {limits.size(limits.ORDERS_BYTES)}."
            raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
        try:
            return msgspec.json.decode(self.rfile.read(int(length)), type=Question)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise _Refused(HTTPStatus.BAD_REQUEST, f"That is no question: {error}.") from None
