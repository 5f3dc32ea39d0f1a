"""The stand-in server: sign-in, faults and bookkeeping around the calls."""

import random
import threading
import time
from collections import deque
from typing import Self

from ida_tui.demo.example import example_history
from ida_tui.demo.faults import Fault, Refusal
from ida_tui.demo.history import History
from ida_tui.demo.routes import HANDLERS, RPC, RPC_METHODS, identify
from ida_tui.demo.rules import Gate, Predicate, Rule
from ida_tui.demo.service import Service
from ida_tui.demo.switches import Switches
from ida_tui.demo.tasks import changes
from ida_tui.demo.tokens import CLIENT_ID, LONGEST_SECONDS, USER, Tokens
from ida_tui.demo.transport import Listener, Reply, Request, encode

PASSING_FAULTS = (Fault.http(429), Fault.http(500), Fault.http(502), Fault.reset(), Fault.cut())


class DemoServer:
    """Serves a history (by default the example one) on loopback while its `with` block lasts."""

    def __init__(
        self, history: History | None = None, switches: Switches | None = None, port: int = 0
    ) -> None:
        self.history = example_history() if history is None else history
        self.switches = switches or Switches()
        if self.switches.team and (newest := next(self.history.descending(), None)):
            newest.owner = newest.owner or self.switches.team[0]  # the browser opens at it
        self.requests: list[Request] = []
        self.most_in_flight = 0
        self._tokens = Tokens()
        self.client_id, self.client_secret = CLIENT_ID, self._tokens.client_secret
        self.token = self.issue_token()
        self._port = port
        self._in_flight = 0
        self._faults: list[tuple[Rule, Fault]] = []
        self._gates: list[Gate] = []
        self._admitted: deque[float] = deque()
        self._luck = random.Random(self.switches.fault_seed)
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        self._stopped.clear()
        self._listener = Listener(self._respond, self._port)
        self._port = self._listener.port
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Stop early, as in an outage. Entering again serves the same address."""
        if self._stopped.is_set():
            return
        self._stopped.set()
        self._listener.close()
        for gate in self._gates:
            gate.release()
        self.drop_streams()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}{self.switches.base_path}"

    def calls(self, name: str) -> list[Request]:
        """The requests for one call, in order of arrival."""
        return [each for each in self.requests if each.call == name]

    def issue_token(self, user: str = USER, opaque: bool = False, claims: str = "") -> str:
        """With `claims`, the token bears that name and not its user's."""
        return self._tokens.issue(user, opaque, LONGEST_SECONDS, claims)

    def expire_tokens(self) -> None:
        """Every token issued so far, `token` included, gets `tokenExpired` from now on."""
        with changes:
            self._tokens.expire_all()

    def drop_streams(self) -> None:
        """Cut the streams that are open now."""
        with changes:
            for request in self.calls("SubscribeToTask") + self.calls("SendStreamingMessage"):
                request.abandoned = True
            changes.notify_all()

    def fail(
        self,
        call: str,
        fault: Fault | int,
        times: int | None = 1,
        when: Predicate | None = None,
        after: int = 0,
    ) -> Rule:
        """Answer a call (`*`: any) with a fault or an HTTP status. `times=None` lasts until `.clear()`."""
        rule = Rule(call, when, times, after)
        self._faults.append((rule, Fault.http(fault) if isinstance(fault, int) else fault))
        return rule

    def hold(
        self, call: str, when: Predicate | None = None, times: int | None = None, stale: bool = False
    ) -> Gate:
        """Keep matching requests waiting. They are carried out on release, or with `stale` on arrival."""
        self._gates.append(gate := Gate(call, when, times, stale))
        return gate

    def _respond(self, request: Request) -> Reply:
        identify(request, self.switches.base_path)
        with changes:
            self.requests.append(request)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            gate = next((each for each in self._gates if each.claims(request)), None)
            fault = self._fault_for(request)
        try:
            if self.switches.latency:
                self._stopped.wait(self.switches.latency)
            if gate and not gate.stale:
                gate.wait()
            reply = self._answer(request, fault)
            if gate and gate.stale:
                gate.wait()
            return reply
        finally:
            with changes:
                self._in_flight -= 1

    def _fault_for(self, request: Request) -> Fault | None:
        for rule, fault in self._faults:
            if rule.claims(request):
                return fault
        if self._over_rate():
            return self._refusal(Refusal(429, "requestRateExcess", "请求过于频繁"), self.switches.retry_after)
        if self._luck.random() < self.switches.fault_rate:
            return self._luck.choice(PASSING_FAULTS)
        if request.call in (*self.switches.missing_calls, RPC, "unknown"):
            is_rpc = request.call in (*RPC_METHODS, RPC)
            return Fault.rpc_error(-32601, "Method not found") if is_rpc else Fault.html(404, "Not Found")
        return None

    def _over_rate(self) -> bool:
        now = time.monotonic()
        while self._admitted and self._admitted[0] <= now - 1:
            self._admitted.popleft()
        if self.switches.rate_limit is not None and len(self._admitted) >= self.switches.rate_limit:
            return True
        self._admitted.append(now)
        return False

    def _answer(self, request: Request, fault: Fault | None) -> Reply:
        try:
            return fault.answer(request, lambda: self._serve(request)) if fault else self._serve(request)
        except Refusal as refusal:
            unknown_task = (
                request.call in RPC_METHODS and refusal.status == 404 and self.switches.errors_as_200
            )
            fault = Fault.rpc_error(-32001, refusal.text) if unknown_task else self._refusal(refusal)
            return self._answer(request, fault)

    def _refusal(self, refusal: Refusal, retry_after: int | None = None) -> Fault:
        status = 200 if self.switches.errors_as_200 else refusal.status
        return Fault.code(refusal.code, refusal.text, status=status, retry_after=retry_after)

    def _serve(self, request: Request) -> Reply:
        with changes:
            if request.call == "jwtToken":
                return Reply(encode(self._tokens.exchange(request.params, self.switches)))
            user = self._tokens.user_of(request.headers.get("authorization", ""))
            if request.call not in HANDLERS:
                raise Refusal(404, "llm/notFound", "接口不存在")
            return HANDLERS[request.call](Service(self.history, self.switches, request, user))
