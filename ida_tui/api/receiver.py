"""An OTLP receiver, reached through OpenTelemetry's own exporter. It needs the extra `otlp`."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, Status, StatusCode, TraceFlags
from opentelemetry.util.re import parse_env_headers

from ida_tui import __version__
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, IdaError, Refused, Unreachable
from ida_tui.model.saved.spans import TraceSpan
from ida_tui.model.text.cleaning import clean

_NS_PER_MS = 1_000_000
_SCOPE = InstrumentationScope("ida-tui", __version__)

# It would print what we report ourselves, and quote a malformed header with its key.
logging.getLogger("opentelemetry").addHandler(logging.NullHandler())
logging.getLogger("opentelemetry").propagate = False


class Receipt(NamedTuple):
    rejected_spans: int
    said: str


def _setting(name: str) -> str:
    names = f"OTEL_EXPORTER_OTLP_TRACES_{name}", f"OTEL_EXPORTER_OTLP_{name}"
    return next(filter(None, (os.environ.get(each, "").strip() for each in names)), "")


def _endpoint() -> str:
    """With none set, the exporter would send people's questions to whatever listens on localhost."""
    if not (endpoint := _setting("ENDPOINT")):
        raise ConfigError(
            _("No OTLP endpoint is set, so nothing was sent."),
            _("Export OTEL_EXPORTER_OTLP_ENDPOINT with your receiver's address for OTLP over HTTP."),
        )
    if _setting("PROTOCOL") not in ("", "http/protobuf"):
        raise ConfigError(
            _(
                "Traces are sent over HTTP with protobuf, and OTEL_EXPORTER_OTLP_PROTOCOL asks for another way."
            ),
            _("Set it to http/protobuf, and use the receiver's HTTP port."),
        )
    if not os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "").strip():
        endpoint = f"{endpoint.rstrip('/')}/v1/traces"
    with suppress(ValueError):
        if (url := urlsplit(endpoint)).scheme in ("http", "https") and url.hostname and url.port != 0:
            return endpoint
    raise ConfigError(_("The OTLP endpoint is not an http or https URL."))


class Receiver:
    def __init__(self) -> None:
        endpoint = _endpoint()
        url = urlsplit(endpoint)
        # Without a password or a query, which may hold a key.
        self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{url.path}"
        given = [
            url.password or "",
            url.query,
            *parse_env_headers(_setting("HEADERS"), liberal=True).values(),
        ]
        self._keys = [value.rpartition(" ")[2] for value in given if value.strip()]
        self._resource = Resource({"service.name": "ida"}).merge(OTELResourceDetector().detect())
        self._session = _WatchedSession()
        self._exporter = OTLPSpanExporter(endpoint, session=self._session)

    def close(self) -> None:
        self._exporter.shutdown()  # type: ignore[no-untyped-call]

    def send(self, spans: Sequence[TraceSpan]) -> Receipt:
        """Raises unless the receiver accepted the request."""
        self._session.outcome = None
        self._exporter.export([self._readable(span) for span in spans])
        response = self._session.outcome
        if not isinstance(response, requests.Response):
            raise self._unreachable(response)
        kind = response.headers.get("content-type", "")
        if (
            200 <= response.status_code < 300 and "html" not in kind
        ):  # the exporter takes a redirect for success
            receipt = _receipt(response.content, kind)
            return receipt._replace(said=self._quotable(receipt.said))
        said = self._quotable(response.content.decode(errors="ignore"))
        raise Refused(
            _(
                "{address} did not accept the traces: HTTP {status}. {said}",
                address=self.address,
                status=response.status_code,
                said=_("It answered with a web page.") if "html" in kind else said,
            ).strip(),
            _("Check OTEL_EXPORTER_OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_HEADERS."),
        )

    def _quotable(self, said: str) -> str:
        """A refusal may echo the key that it refused."""
        for key in self._keys:
            said = said.replace(key, "…")
        return " ".join(clean(said[:10_000]).split())[:300]

    def _unreachable(self, error: Exception | None) -> IdaError:
        """The error's own text quotes the whole URL."""
        cause = type(error).__name__ if error else ""
        return Unreachable(
            _("No reply came from {address}: {cause}", address=self.address, cause=cause),
            _(
                "Check that it is the receiver's port for OTLP over HTTP, and the OTEL_EXPORTER_OTLP_* variables."
            ),
        )

    def _readable(self, span: TraceSpan) -> ReadableSpan:
        def context(span_id: int) -> SpanContext:
            return SpanContext(span.trace_id, span_id, False, TraceFlags(TraceFlags.SAMPLED))

        status = Status(StatusCode.OK if span.succeeded else StatusCode.UNSET)
        return ReadableSpan(
            span.name,
            context(span.span_id),
            context(span.parent_id) if span.parent_id else None,
            self._resource,
            span.attributes,
            status=status if span.error is None else Status(StatusCode.ERROR, span.error),
            start_time=span.start_ms * _NS_PER_MS,
            end_time=span.end_ms * _NS_PER_MS,
            instrumentation_scope=_SCOPE,
        )


class _WatchedSession(requests.Session):
    """The exporter says only whether it succeeded, and never reads the reply."""

    outcome: requests.Response | Exception | None = None

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        try:
            self.outcome = response = super().request(*args, **kwargs)
        except Exception as error:
            self.outcome = error
            raise
        return response


def _receipt(body: bytes, kind: str) -> Receipt:
    reply = ExportTraceServiceResponse()
    with suppress(DecodeError, json_format.ParseError, ValueError):  # some receivers answer in their own way
        if "json" in kind:
            json_format.Parse(body, reply, ignore_unknown_fields=True)
        else:
            reply.ParseFromString(body)
    return Receipt(reply.partial_success.rejected_spans, reply.partial_success.error_message)
