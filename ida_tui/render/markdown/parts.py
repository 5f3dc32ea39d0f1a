"""One section of a document: its pieces, and the blocks of any piece on demand."""

from functools import cached_property

from ida_tui.render.markdown.blocks import Block, Prose
from ida_tui.render.markdown.hidden_marks import LETTER, mend
from ida_tui.render.markdown.inline import spans_of
from ida_tui.render.markdown.links import Definitions, web_link
from ida_tui.render.markdown.parsing import language_of, listing, parse_blocks
from ida_tui.render.markdown.repairs import repaired
from ida_tui.render.markdown.splitting import PIECE_SIZE, CodeOrTable, Piece, split_lines, split_markdown
from ida_tui.render.markdown.tables import PipeTableSource, TableBlock, TableSource, data_lines
from ida_tui.render.sections import Code, DataTable, Label, Markdown, Section

# More text can change how the last lines read, and those may lie in two pieces.
_UNSETTLED = 2


def continues(new: Section, old: Section) -> bool:
    """Whether the new section is the old one, perhaps with text added at its end."""
    if isinstance(new, DataTable) or isinstance(old, DataTable):
        return new == old
    if isinstance(new, Markdown):  # whatever is flagged in it
        return isinstance(old, Markdown) and new.text.startswith(old.text)
    return new._replace(text="") == old._replace(text="") and new.text.startswith(old.text)


class SectionPart:
    def __init__(self, section: Section, size: int = PIECE_SIZE) -> None:
        self.section = section
        self._size = size
        self._tables: dict[CodeOrTable, TableSource] = {}

    @cached_property
    def text(self) -> str:
        """What the pieces are cut from."""
        if isinstance(self.section, DataTable):
            return data_lines(self.section.rows)
        return repaired(self.section.text) if isinstance(self.section, Markdown) else self.section.text

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions(self.text)

    @cached_property
    def pieces(self) -> list[Piece]:
        return self._split(0, "\n\n")

    @property
    def known_pieces(self) -> list[Piece]:
        """Empty while nothing has needed the text split."""
        return self.pieces if "pieces" in vars(self) else []

    def _split(self, start: int, seam: str) -> list[Piece]:
        text = self.text
        if isinstance(self.section, DataTable):
            whole = CodeOrTable("table", 0, len(text), 0, len(text))
            return list(split_lines(text, 0, len(text), self._size, seam, whole))
        if isinstance(self.section, Markdown):
            return list(split_markdown(text, start, self._size, seam))
        stop = len(text) - text.endswith("\n")
        return list(split_lines(text, start, stop, self._size, seam)) if stop else []

    def followed_by(self, section: Section) -> "SectionPart":
        """The part for a newer version of the section. After an append it shares the settled pieces."""
        part = SectionPart(section, self._size)
        if (
            not self.known_pieces
            or not continues(section, self.section)
            or not part.text.startswith(self.text)
        ):
            return part
        # A new definition changes the references before it.
        last_line = self.text.rfind("\n") + 1
        if isinstance(section, Markdown) and "]:" in part.text[last_line:]:
            return part
        for kept in range(len(self.pieces) - _UNSETTLED, 0, -1):
            before, piece = self.pieces[kept - 1 : kept + 1]
            # Splitting can resume where a table or a fence starts, but not in one or at its end.
            if not before.whole or (piece.whole and piece.whole != before.whole):
                part.pieces = self.pieces[:kept] + part._split((piece.whole or piece).start, piece.seam)
                break
        return part

    def source(self, piece: Piece) -> str:
        return self.text[piece.start : piece.end]

    def is_verbatim(self, piece: Piece) -> bool:
        """Whether the piece holds no markup."""
        return piece.whole.kind == "code" if piece.whole else not isinstance(self.section, Markdown)

    def blocks(self, piece: Piece) -> list[Block]:
        section, source = self.section, self.source(piece)
        if piece.whole:
            return [self._of_whole(piece, piece.whole)]
        if isinstance(section, Markdown):
            # Letters at a cut keep its spaces, and keep what follows from opening a block.
            mended = LETTER * (not piece.seam) + mend(source) + LETTER * piece.runs_on
            return parse_blocks(mended, self._definitions)
        if isinstance(section, Code):
            return [listing(source, section.language, lambda: section.text, titled=False)]
        if isinstance(section, Label):
            return [Prose(spans_of(source, (section.tone, "strong")), section.level, caption=True)]
        assert not isinstance(section, DataTable)
        link = web_link(section.link)
        return [Prose(spans_of(source, (section.tone, "link") if link else (section.tone,), link))]

    def _of_whole(self, piece: Piece, whole: CodeOrTable) -> Block:
        text, opens = self.text, piece.start == whole.body_start
        if whole.kind == "code":
            body = slice(whole.body_start, whole.body_end)
            return listing(self.source(piece), language_of(whole.info), lambda: text[body], titled=opens)
        if whole not in self._tables:
            source, is_data = text[whole.start : whole.end], isinstance(self.section, DataTable)
            self._tables = {
                whole: TableSource(source) if is_data else PipeTableSource(source, self._definitions)
            }
        table, lines = self._tables[whole], self.source(piece).split("\n")
        rows = [table.header, *table.parse(lines[2:])] if opens else table.parse(lines)
        return TableBlock(table, rows, opens, piece.end == whole.end)


def all_blocks(part: SectionPart) -> list[Block]:
    return [block for piece in part.pieces for block in part.blocks(piece)]
