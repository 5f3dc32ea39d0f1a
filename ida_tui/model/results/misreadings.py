"""A figure that is a cell of the row that its words name, and yet is not what they say it is."""

import re

from ida_tui.model.results.agreement import conflict, opposes, quoting, rounds_to
from ida_tui.model.results.claims import NOWHERE, Claim
from ida_tui.model.results.derivations import Derivation, Term, line, summed
from ida_tui.model.results.measures import FLOWS, measures
from ida_tui.model.results.subjects import ClaimSubject, Names, Rows
from ida_tui.model.results.verdicts import Finding

_COMPARED_WITH = re.compile(r"(?:[较比于由从]|(?:than|above|below|from|over) (?:the )?)(?:[上去]..?|[a-z]+)")
_MINUS = re.compile(r"(?<![\d%万亿元-])[-−]$")


class Misreadings:
    def __init__(self, names: Names, low: str) -> None:
        self._names, self._low = names, low

    def of(self, claim: Claim, subject: ClaimSubject, cell: Term, rows: Rows) -> Finding | None:
        if subject.firm and (opposes(claim, cell) or self._is_false_loss(claim, subject, cell)):
            return conflict(claim, "wrong_sign", quoting(cell))
        if cell.sheet and cell.column is not None and claim.text.endswith("%") and abs(cell.value) < 1:
            as_rate = Derivation(cell.value, "", [cell], is_ratio=True)
            if not rounds_to(claim, as_rate) and cell.sheet.holds_fractions(cell.column):
                return conflict(claim, "slip", as_rate)
        if claim.header == NOWHERE and subject.labels and (meant := self._meant(claim, subject, cell, rows)):
            return None if rounds_to(claim, meant) else conflict(claim, "differs", meant)
        return None

    def _is_false_loss(self, claim: Claim, subject: ClaimSubject, cell: Term) -> bool:
        """Before other amounts a minus may be a dash, or mark an outgoing."""
        signed = cell.value > 0 and _MINUS.search(self._low, max(0, claim.start - 1), claim.start)
        return bool(signed) and not claim.percent and "profit" in measures(subject.lead)

    def _meant(self, claim: Claim, subject: ClaimSubject, cell: Term, rows: Rows) -> Derivation | None:
        """What the words ask for instead. Only words that are a column's name and no more are sure enough."""
        sheet, row, column = cell.sheet, cell.row, cell.column
        if sheet is None or row is None or column is None or not (len(rows[sheet]) == 1 or subject.is_span):
            return None
        said, held = measures(self._names.wording(claim)), sheet.column_measures[column]
        if claim.percent != bool(said & {"rate", "growth"}):
            return None
        if len(rows[sheet]) > 1:  # a month's value for its quarter's
            if said != held or claim.percent or not held & FLOWS or len(rows) > 1:
                return None
            total = summed(sheet, rows[sheet])[column]
            return Derivation(total.value, "{0}", [total])
        # "Sales" may be short for net sales, or for last month's where the text is about those.
        if said <= held and ("earlier" not in held - said or self._looks_back(claim)):
            return None
        names, cells = sheet.column_measures, line(sheet, row)
        named = [at for at in cells if names[at] == (held - {"earlier"} if said <= held else said)]
        if not named and said and said <= held:  # the present is seldom named just as the past is
            named = [at for at in cells if held - {"earlier"} < names[at] and "earlier" not in names[at]]
        return quoting(cells[named[0]]) if named else None

    def _looks_back(self, claim: Claim) -> bool:
        around = (self._low[slice(*each)] for each in (claim.sentence, *claim.setting))
        return any("earlier" in measures(_COMPARED_WITH.sub("", text)) for text in around)
