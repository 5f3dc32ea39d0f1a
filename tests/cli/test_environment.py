"""Proxies, certificates, addresses, pipes and signals."""

import ctypes
import ssl
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import BaseRequestHandler, TCPServer
from urllib.parse import urlsplit

import pytest
import trustme

from ida_tui.demo import Fault, session

ELSEWHERE = "http://ida.invalid"  # only ever reached through the relay


@pytest.fixture
def relay(server):
    """A server that passes each GET on to the stand-in: a proxy or, given a TLS context, a gateway."""
    listeners = []

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            onward = HTTPConnection(urlsplit(server.url).netloc)
            onward.request(
                "GET",
                self.path.removeprefix(ELSEWHERE),
                headers={"authorization": self.headers["authorization"]},
            )
            reply = onward.getresponse()
            self.send_response_only(reply.status)
            self.end_headers()
            self.wfile.write(reply.read())
            onward.close()

    def listen(context=None):
        listeners.append(listener := HTTPServer(("127.0.0.1", 0), Relay))
        if context:
            listener.socket = context.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, args=(0.01,)).start()
        return f"127.0.0.1:{listener.server_port}"

    yield listen
    for listener in listeners:
        listener.shutdown()
        listener.server_close()


def test_plain_http_is_refused_until_allowed_and_then_uses_the_proxy(process, relay, server):
    env = {"IDA_DOMAIN": ELSEWHERE, "HTTP_PROXY": f"http://{relay()}", "NO_PROXY": "fd00::/8"}
    refused = process("sessions", **env)
    assert (refused.code, "IDA_ALLOW_HTTP" in refused.err, server.requests) == (1, True, [])
    assert len(process("sessions", "--json", IDA_ALLOW_HTTP="1", **env).rows) == 3


@pytest.mark.parametrize("scheme", ["socks", "gopher"])
def test_a_proxy_that_does_not_work_is_named(process, server, scheme):
    server.stop()
    proxy = server.url.replace("http://", f"{scheme}://me:hunter2@")
    result = process("sessions", IDA_DOMAIN=ELSEWHERE, IDA_ALLOW_HTTP="1", ALL_PROXY=proxy)
    assert (result.code, "ALL_PROXY" in result.err, "hunter2" in result.err) == (1, True, False)


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_a_socks_proxy_that_closes_or_speaks_http_is_named(process, answer):
    class Wrong(BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(answer)

    with TCPServer(("127.0.0.1", 0), Wrong) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,)).start()
        proxy = f"socks5://127.0.0.1:{listener.server_address[1]}"
        try:
            result = process("sessions", IDA_DOMAIN=ELSEWHERE, IDA_ALLOW_HTTP="1", ALL_PROXY=proxy)
        finally:
            listener.shutdown()
    assert (result.code, "proxy in ALL_PROXY" in result.err.splitlines()[0]) == (1, True)


def test_a_company_ca(process, relay, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    own = authority.issue_cert("localhost").private_key_and_cert_chain_pem
    (tmp_path / "chain.pem").write_bytes(own.bytes() + authority.cert_pem.bytes())
    context.load_cert_chain(tmp_path / "chain.pem")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    host = relay(context).replace("127.0.0.1", "localhost")
    assert (
        "✗ TLS              The TLS certificate of HOST is not trusted"
        in process("doctor", IDA_DOMAIN=host).out
    )
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.xfail("Wine 8 refuses the call by which truststore adds a CA")
    assert (
        len(process("sessions", "--json", IDA_DOMAIN=host, SSL_CERT_FILE=str(tmp_path / "ca.pem")).rows) == 3
    )


def test_an_untidy_address_and_token_work(cli, server, monkeypatch):
    server.switches.base_path = "/bi"
    monkeypatch.setenv("IDA_DOMAIN", f" {server.url}/ ")
    monkeypatch.setenv("JWT_TOKEN", f"Bearer {server.token}\n")
    assert len(cli("sessions", "--json").rows) == 3


def test_a_redirect_is_not_followed(cli, server, serve):
    other = serve()
    server.fail("*", Fault.redirect(other.url), times=None)
    assert "address looks wrong" in cli("sessions").err
    assert not other.requests


def test_a_token_that_the_server_echoes_is_masked(cli, server):
    server.fail("*", Fault.code("validationFailed", f"bad {server.token}"), times=None)
    assert "bad ***" in cli("sessions").err


def test_rows_stream_and_a_closed_pipe_ends_quietly(start, server):
    for number in range(4, 150):
        server.history.add_session(session(number))
    gate = server.hold("sessionList", when=lambda params: "before" in params)
    running = start("sessions", "--all")
    assert running.stdout.readline().startswith(b"149\t")
    assert gate.arrived.wait(60)
    running.stdout.close()
    gate.release()
    assert running.stderr.read() == b""


@pytest.mark.parametrize("command", ["sessions", "sync"])
def test_ctrl_c_ends_quietly(start, finish, ctrl_c, server, command):
    gate = server.hold("sessionList")
    running = start(command)
    assert gate.arrived.wait(60)
    ctrl_c(running)
    result = finish(running)
    assert (result.code, result.err.strip()) == (130, "")


def test_a_crash_prints_no_secret_and_no_local_variable(cli, server, monkeypatch):
    def crash(history, query):
        private = "a local " + "value"
        raise RuntimeError(server.token + private[:0])

    monkeypatch.setattr("ida_tui.history.sessions.Sessions.with_default_agent", crash)
    result = cli("sessions")
    assert (result.code, "RuntimeError: ***" in result.err, "a local value" in result.err) == (1, True, False)
