"""A fault as a span of the author's file, with the text that repairs it."""

import re
from contextlib import suppress
from typing import NamedTuple

from checker.notes.binding.records import Step
from checker.notes.checks.edits import Edit, EditKind, get_subtree
from checker.notes.checks.latex import (
    LatexPrinter,
    Precedence,
    UnprintableError,
    enclose_text,
    get_precedence,
    split_brackets,
)
from checker.notes.checks.outcomes import Fault
from checker.notes.documents.blocks import Block
from checker.notes.lowering.names import format_node
from checker.notes.records import Span
from checker.notes.syntax.tree import Node, NodeKind, find_spans

_LAYOUT = re.compile(r"\\\\|&|%|\\label|\\tag")
_PRECEDING_PLUS = re.compile(r"\+(?:\s|\\[,;!]|\{\})*\Z")
_FOLLOWING_PLUS = re.compile(r"\s*\+\s*")
_PRECEDING_TIMES = re.compile(r"(?:\\cdot|\\times|\*)\s*\Z")
_FOLLOWING_TIMES = re.compile(r"\s*(?:\\cdot\b|\\times\b|\*)\s*")
_TAKES_ONE_TOKEN = re.compile(r"(?:[_^]|\\sqrt|\\[dt]?frac\s*(?:\d|\{[^{}]*\})?)\s*\Z")
_CONTROL_WORD = re.compile(r"\\[a-zA-Z]+\Z")
_MAX_OPERATOR_LENGTH = 24


class QuickFix(NamedTuple):
    span: Span | None
    source: str = ""  # the file's text in `span`
    replacement: str | None = None
    description: str = ""


class _Rewrite(NamedTuple):
    start: int  # in the block's text
    end: int
    replacement: str | None


def _read_source(block: Block, start: int, end: int) -> str:
    source_start, source_end = block.content.slice(start, end).get_source_range()
    return block.content.file.text[source_start:source_end]


def _is_self_contained(block: Block, start: int, end: int) -> bool:
    """Return whether no macro call in the file's text for `block.text[start:end]` also yields text outside it."""
    if _read_source(block, start, end) == block.text[start:end]:
        return True
    source_start, source_end = block.content.slice(start, end).get_source_range()
    before, after = block.text[:start].rstrip(), block.text[end:].lstrip()
    offsets = (len(before) - 1,) * bool(before) + (len(block.text) - len(after),) * bool(after)
    neighbours = (block.content.slice(offset, offset + 1).get_source_range() for offset in offsets)
    return all(other_end <= source_start or other_start >= source_end for other_start, other_end in neighbours)


def _search_before(pattern: re.Pattern[str], text: str, offset: int) -> re.Match[str] | None:
    return pattern.search(text, max(offset - _MAX_OPERATOR_LENGTH, 0), offset)


def _get_required_precedence(parent: Node | None, index: int) -> Precedence:
    if parent is None or parent.op == NodeKind.ADD:
        return Precedence.SUM
    if parent.op in (NodeKind.POW, NodeKind.TRANSPOSE, NodeKind.CALL, NodeKind.DIV):
        return Precedence.ATOM
    is_inner_factor = parent.op in (NodeKind.MUL, NodeKind.DOT) and index + 1 < len(parent.args)
    return Precedence.PRODUCT if is_inner_factor else Precedence.OPEN


class _Rewriter:
    """Turns the edit of `fault` into an edit of the text of `block`."""

    def __init__(self, block: Block, step: Step, fault: Fault, start: int, end: int) -> None:
        self.block, self.fault, self.start, self.end = block, fault, start, end
        tree = step.sides[fault.side_index].readings[fault.reading_index]
        self.target = get_subtree(tree, fault.path)
        self.parent = get_subtree(tree, fault.path[:-1]) if fault.path else None
        self.trees = (self.target, tree, *(side.tree for side in step.sides if side.tree is not None))
        self.source = _read_source(block, start, end)

    def find_source(self, node: Node) -> str | None:
        for tree in self.trees:
            for span in find_spans(tree, node):
                source = _read_source(self.block, *span)
                if _is_self_contained(self.block, *span) and not _LAYOUT.search(source):
                    return source
        return None

    def rewrite_edit(self, edit: Edit) -> _Rewrite:
        text, start, end = self.block.text, self.start, self.end
        is_later_term = self.parent is not None and self.parent.op == NodeKind.ADD and self.fault.path[-1] > 0
        plus = _search_before(_PRECEDING_PLUS, text, start) if is_later_term else None
        if edit.kind == EditKind.FLIP_SIGN and is_later_term and (plus or text[start] == "-"):
            start = plus.start() if plus else start
            sign = "-" if plus else "+"
            return _Rewrite(start, end, sign + _read_source(self.block, start, end)[1:])
        if edit.kind == EditKind.REPLACE_ALL or _LAYOUT.search(self.source):
            return _Rewrite(start, end, None)
        if edit.kind == EditKind.REMOVE:
            assert self.parent is not None
            is_term = self.parent.op == NodeKind.ADD
            before = plus if is_term else _search_before(_PRECEDING_TIMES, text, start)
            after = (
                None if before or is_later_term else (_FOLLOWING_PLUS if is_term else _FOLLOWING_TIMES).match(text, end)
            )
            return _Rewrite(before.start() if before else start, after.end() if after else end, "")
        with suppress(UnprintableError):
            return _Rewrite(start, end, self._format_replacement(edit.new, is_later_term and not plus))
        return _Rewrite(start, end, None)

    def _format_replacement(self, new: Node, needs_sign: bool) -> str:
        text, replacement = self.block.text, LatexPrinter(self.find_source).format_node(new)
        opener, _, closer = split_brackets(self.source, self.target)
        takes_one_token = _search_before(_TAKES_ONE_TOKEN, text, self.start) is not None
        needs_brackets = get_precedence(new) < _get_required_precedence(
            self.parent, self.fault.path[-1] if self.parent else 0
        )
        is_factor = self.parent is not None and self.parent.op == NodeKind.MUL
        if opener and (needs_brackets or not is_factor):
            return opener + replacement + closer
        if takes_one_token:
            return replacement if len(replacement) == 1 else f"{{{replacement}}}"
        if needs_brackets and not (
            text[self.start - 1 : self.start] in "{(," and text[self.end : self.end + 1] in "}),"
        ):
            return enclose_text(replacement)
        if needs_sign and replacement[0] != "-":
            return f"+ {replacement}"
        is_joined_before = replacement[0].isalpha() and _search_before(_CONTROL_WORD, text, self.start)
        is_joined_after = _CONTROL_WORD.search(replacement) and text[self.end : self.end + 1].isalpha()
        return " " * bool(is_joined_before) + replacement + " " * bool(is_joined_after)


def _describe_edit(edit: Edit, source: str, replacement: str | None) -> str:
    old = " ".join(source.split())
    if edit.kind == EditKind.FLIP_SIGN:
        return f"flip the sign of `{old}`"
    if edit.kind == EditKind.REMOVE:
        return f"remove `{old}`"
    new = format_node(edit.new) if replacement is None else " ".join(replacement.split())
    return f"write `{new}` for `{old}`" + " throughout" * (edit.kind == EditKind.REPLACE_ALL)


def build_quick_fix(block: Block, step: Step, fault: Fault) -> QuickFix:
    """Return the span of `fault`, and its replacement if the edit is to text that the author wrote there."""
    tree, edit = step.sides[fault.side_index].readings[fault.reading_index], fault.edit
    spans = (get_subtree(tree, fault.path[:length]).span for length in range(len(fault.path), -1, -1))
    span, is_exact = next(filter(None, spans), None), get_subtree(tree, fault.path).span is not None
    if span is None or edit is None or not is_exact:
        description = _describe_edit(edit, format_node(edit.old), None) if edit else ""
        source = _read_source(block, *span) if span else ""
        return QuickFix(span and block.get_span(*span), source, None, description)
    start, end, replacement = _Rewriter(block, step, fault, *span).rewrite_edit(edit)
    source, is_editable = _read_source(block, start, end), _is_self_contained(block, start, end)
    description = _describe_edit(edit, *((source, replacement) if is_editable else (block.text[start:end], None)))
    is_json = block.file.lower().endswith(".ipynb")
    return QuickFix(
        block.get_span(start, end), source, replacement if is_editable and not is_json else None, description
    )
