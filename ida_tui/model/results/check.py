"""Check each figure of a report against what the task's steps returned."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from ida_tui.model.results.claims import NOWHERE, Claim, claims_in, folded, numbers_in
from ida_tui.model.results.judge import Judge
from ida_tui.model.results.outputs import dead_ends, outputs_of
from ida_tui.model.results.verdicts import MOST_FIGURES, Finding, Numbers
from ida_tui.model.task import TURNS_BACK
from ida_tui.model.traces.trace import Trace

_NEIGHBOURS = 4


def check(
    trace: Trace, earlier: Sequence[Trace] = (), pause: Callable[[], object] = lambda: None
) -> list[Finding]:
    """In the order of `trace.answer.markdown`. `earlier` holds the session's turns before it, oldest first.

    `pause` is called often, so that a caller can hold a long check up, or end it by raising.
    """
    report = trace.answer.markdown or ""
    low = folded(report)
    if not (claims := claims_in(report, low, pause, MOST_FIGURES + 1)):
        return []
    rest = []
    if len(claims) > MOST_FIGURES:
        stop = claims.pop()
        rest, low = [Finding(stop.text, stop.start, stop.end, "unchecked")], low[: stop.sentence.end]
    judge = Judge(outputs_of(trace), low, folded(trace.question), claims, pause)
    given = _Given(trace, earlier[-TURNS_BACK:], low, judge.claims, pause)
    findings = {claim.start: judge.quoted(claim) for claim in judge.claims}
    for column in _columns(judge.claims):
        findings |= {finding.start: finding for finding in judge.down_a_column(column)}
    for at, claim in enumerate(judge.claims):
        if findings[claim.start] is None and not claim.incidental:
            near = judge.claims[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
            finding = judge.weigh(claim, _neighbours(claim, [(each, findings[each.start]) for each in near]))
            findings[claim.start] = given.explain(claim, finding) if finding.flagged else finding
    return [finding for finding in findings.values() if finding] + rest


def _columns(claims: list[Claim]) -> list[list[Claim]]:
    """The figures in each column of the report's tables, but for cells that hold several."""
    in_cell = Counter(claim.clause for claim in claims)
    columns = defaultdict(list)
    for claim in claims:
        if claim.header != NOWHERE and in_cell[claim.clause] == 1 and not claim.incidental:
            columns[claim.header].append(claim)
    return list(columns.values())


def _neighbours(claim: Claim, near: list[tuple[Claim, Finding | None]]) -> list[Claim]:
    """The figures beside a claim that match the data, the nearest first."""
    sound = [
        each
        for each, finding in near
        if finding and not finding.flagged and not each.incidental
        if each.sentence == claim.sentence
        or (claim.header == NOWHERE and claim.setting[0].start <= each.start < claim.start)
    ]
    sound.sort(key=lambda each: abs(each.start - claim.start))
    return sound[:3]


def unfounded(trace: Trace, findings: list[Finding]) -> list[Finding]:
    """The figures with no support, where the task's last queries failed or came back empty: see `dead_ends`."""
    unsupported = [each for each in findings if each.verdict == "unsupported" and not each.may_be_in_rest]
    return unsupported if unsupported and dead_ends(trace) else []


class _Given:
    """What the user, the queries and the earlier turns supplied. It is read only for a figure in doubt."""

    def __init__(
        self,
        trace: Trace,
        earlier: Sequence[Trace],
        low: str,
        claims: list[Claim],
        pause: Callable[[], object],
    ) -> None:
        self._pause = pause
        self._trace, self._earlier, self._low, self._claims = trace, earlier[::-1], low, claims

    @cached_property
    def _asked(self) -> Numbers[None]:
        return _numbers([turn.question for turn in (self._trace, *self._earlier)])

    @cached_property
    def _coded(self) -> Numbers[None]:
        return _numbers([output.code for output in outputs_of(self._trace)])

    @cached_property
    def _answered(self) -> Numbers[None]:
        return _numbers([turn.answer.markdown or "" for turn in self._earlier])

    @cached_property
    def _judges(self) -> list[Judge]:
        question = folded(self._trace.question)
        return [
            Judge(outputs_of(turn), self._low, question, self._claims, self._pause) for turn in self._earlier
        ]

    def explain(self, claim: Claim, doubted: Finding) -> Finding:
        given = Finding(claim.text, claim.start, claim.end, "given")
        if self._asked.matching(claim):
            return given._replace(origin="question")
        for judge in self._judges:
            if judge.knows(claim) and not (judge.quoted(claim) or judge.weigh(claim, [])).flagged:
                return given._replace(origin="earlier_turn")
        if doubted.mistake in ("wrong_row", "wrong_sign"):
            return doubted
        if self._coded.matching(claim, exactly=True):
            return given._replace(origin="query")
        return (
            given._replace(origin="earlier_turn") if self._answered.matching(claim, exactly=True) else doubted
        )


def _numbers(texts: list[str]) -> Numbers[None]:
    return Numbers([(number, None) for text in texts for number in numbers_in(text, folded(text))])
