"""Just enough HTTP/1.1 for a loopback server. `http.server` takes longer to import than we may to start."""

import json
import socket
import struct
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, BinaryIO, Literal


def encode(value: Any) -> bytes:
    # A lone surrogate comes out as its JSON escape.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


@dataclass
class Request:
    """One call as it arrived. `params` is the query (strings), the JSON body, or its JSON-RPC `params`."""

    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    call: str = "unknown"
    params: dict[str, Any] = field(default_factory=dict)
    rpc_id: Any = None
    status: int | None = None
    bytes_sent: int = 0
    abandoned: bool = False


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    stream: Iterable[bytes] | None = None
    delivery: Literal["whole", "cut", "reset"] = "whole"


class Listener:
    """Serves each connection on a thread of its own, from the moment it is made."""

    def __init__(self, respond: Callable[[Request], Reply], port: int) -> None:
        self._respond = respond
        self._socket = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port: int = self._socket.getsockname()[1]
        self._connections: set[socket.socket] = set()
        self._closing = False
        self._accepting = threading.Thread(target=self._accept, name="demo-server", daemon=True)
        self._accepting.start()

    def close(self) -> None:
        self._closing = True
        with socket.socket() as knock:  # Closing a socket does not wake the thread that waits on it.
            knock.connect(("127.0.0.1", self.port))
            self._accepting.join()
        self._socket.close()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while True:
            try:
                connection, _ = self._socket.accept()
            except ConnectionError:  # how Windows and macOS report a client that left while it waited
                continue
            if self._closing:
                connection.close()
                return
            self._connections.add(connection)
            threading.Thread(target=self._converse, args=(connection,), daemon=True).start()

    def _converse(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as incoming:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while request := _read(incoming):
                _send(connection, request, self._respond(request))
        self._connections.discard(connection)


def _read(incoming: BinaryIO) -> Request | None:
    """The next request, or None if the client has left or does not speak HTTP."""
    try:
        method, target, _ = incoming.readline(65536).decode("latin-1").split()
        headers = {}
        while line := incoming.readline(65536).strip():
            name, value = line.decode("latin-1").split(":", 1)
            headers[name.lower()] = value.strip()
        return Request(method, target, headers, incoming.read(int(headers.get("content-length", 0))))
    except ValueError:
        return None


def _send(connection: socket.socket, request: Request, reply: Reply) -> None:
    """Raises ConnectionError where the reply is meant to break the connection."""
    if reply.delivery == "reset":
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        raise ConnectionResetError
    framing = "Transfer-Encoding: chunked" if reply.stream else f"Content-Length: {len(reply.body)}"
    lines = [
        f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}",
        f"Content-Type: {reply.content_type}",
        framing,
        *(f"{name}: {value}" for name, value in reply.headers.items()),
    ]
    body = reply.body[: len(reply.body) // 2] if reply.delivery == "cut" else reply.body
    request.status, request.bytes_sent = reply.status, len(body)
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    if reply.delivery == "cut":
        raise ConnectionAbortedError
    if reply.stream:
        for piece in reply.stream:
            request.bytes_sent += len(piece)
            connection.sendall(b"%x\r\n%b\r\n" % (len(piece), piece))
        connection.sendall(b"0\r\n\r\n")
