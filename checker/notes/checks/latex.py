"""LaTeX for an edited subtree, which keeps the author's own text for each part that the edit leaves."""

import re
from collections.abc import Callable
from enum import IntEnum

from checker.notes.syntax.tree import Node, NodeKind

_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_BRACKET = re.compile(rf"{_SIZE}(?:(?P<opener>[(\[]|\\\{{)|[)\]]|\\\}})|(?P<brace>\{{)|\}}|\\[a-zA-Z]+|\\.")
_BRACKETED_OPS = (NodeKind.INTERVAL, NodeKind.SET, NodeKind.MATRIX)
_COMMANDS = {"log": "\\log", "exp": "\\exp", "sin": "\\sin", "cos": "\\cos", "gamma": "\\Gamma"}


class Precedence(IntEnum):
    SUM = 0
    OPEN = 1  # a prefix operator, whose scope extends to the right
    PRODUCT = 2
    SCRIPTED = 3
    ATOM = 4


_PRECEDENCES = {
    **dict.fromkeys((NodeKind.ADD, NodeKind.NEG, NodeKind.PM), Precedence.SUM),
    **dict.fromkeys((NodeKind.SUM, NodeKind.PRODUCT, NodeKind.OVER, NodeKind.INTEGRAL), Precedence.OPEN),
    **dict.fromkeys((NodeKind.CALL, NodeKind.DERIVATIVE, NodeKind.LIMIT, NodeKind.EXTREMUM), Precedence.OPEN),
    **dict.fromkeys((NodeKind.MUL, NodeKind.DOT, NodeKind.DIV, NodeKind.KRON, NodeKind.HADAMARD), Precedence.PRODUCT),
    **dict.fromkeys((NodeKind.POW, NodeKind.TRANSPOSE), Precedence.SCRIPTED),
}


class UnprintableError(Exception):
    """A subtree has no source text, and is of a kind that no edit builds."""


def get_precedence(node: Node) -> Precedence:
    return _PRECEDENCES.get(node.op, Precedence.ATOM)


def split_brackets(source: str, node: Node) -> tuple[str, str, str]:
    """Return the brackets that enclose all of `source`, the text of `node`, and the text between them."""
    opener, depth = _BRACKET.match(source), 0
    if opener is None or not (opener["opener"] or opener["brace"]) or node.op in _BRACKETED_OPS:
        return "", source, ""
    for match in _BRACKET.finditer(source):
        depth += 1 if match["opener"] or match["brace"] else -(match[0][-1] in ")]}")
        if not depth:
            is_enclosing = match.end() == len(source)
            return (opener[0], source[opener.end() : match.start()], match[0]) if is_enclosing else ("", source, "")
    return "", source, ""


def enclose_text(text: str) -> str:
    return f"\\left({text}\\right)" if "\\frac" in text or "\\sum" in text else f"({text})"


class LatexPrinter:
    """`find_source` returns the author's text for a subtree, or None if the step has no such subtree."""

    def __init__(self, find_source: Callable[[Node], str | None]) -> None:
        self.find_source = find_source

    def format_operand(self, node: Node, min_precedence: Precedence) -> str:
        text = self.format_node(node)
        has_superscript = min_precedence == Precedence.ATOM and "^" in text
        return enclose_text(text) if get_precedence(node) < min_precedence or has_superscript else text

    def format_node(self, node: Node) -> str:
        if node.op != NodeKind.NUMBER and (source := self.find_source(node)) is not None:
            return split_brackets(source, node)[1].strip()
        args = node.args
        match node.op:
            case NodeKind.NUMBER:
                return node.text
            case NodeKind.NAME if all(arg.op != NodeKind.UPPER for arg in args):
                return node.text + (f"_{{{','.join(map(self.format_node, args))}}}" if args else "")
            case NodeKind.NEG:
                return "-" + self.format_operand(args[0], Precedence.OPEN)
            case NodeKind.ADD:
                terms = map(self.format_node, args)
                return " ".join(term if not i or term[0] == "-" else f"+ {term}" for i, term in enumerate(terms))
            case NodeKind.MUL:
                factors = [self.format_operand(arg, Precedence.PRODUCT) for arg in args[:-1]]
                factors.append(self.format_operand(args[-1], Precedence.OPEN))
                return " ".join(f"\\cdot {text}" if i and text[0].isdigit() else text for i, text in enumerate(factors))
            case NodeKind.DIV:
                return f"\\frac{{{self.format_node(args[0])}}}{{{self.format_node(args[1])}}}"
            case NodeKind.POW | NodeKind.TRANSPOSE:
                exponent = self.format_node(args[1]) if node.op == NodeKind.POW else "\\top"
                return f"{self.format_operand(args[0], Precedence.ATOM)}^{{{exponent}}}"
            case NodeKind.CALL if node.text == "sqrt":
                return f"\\sqrt{{{self.format_node(args[0])}}}"
            case NodeKind.CALL if node.text in _COMMANDS:
                return _COMMANDS[node.text] + enclose_text(self.format_node(args[0]))
            case NodeKind.SUM | NodeKind.PRODUCT:
                index, low, high = map(self.format_node, args[1:])
                command = "\\sum" if node.op == NodeKind.SUM else "\\prod"
                return f"{command}_{{{index}={low}}}^{{{high}}} {self.format_operand(args[0], Precedence.OPEN)}"
            case NodeKind.PROB:
                lists = (", ".join(map(self.format_node, events.args)) for events in args[1:] if events.args)
                return f"{self.format_node(args[0])}({' \\mid '.join(lists)})"
        raise UnprintableError
