"""Syntax trees in the plain spelling of the engine's names."""

import re
from functools import lru_cache

from checker.ir.printing import format_symbol_latex
from checker.notes.syntax.commands import RELATIONS
from checker.notes.syntax.tree import Node, NodeKind, get_letter

_ACCENT = re.compile(r"\\(hat|bar|tilde|dot|ddot|check|breve|underline)\{")
_LATEX_OPS = frozenset(("prob", "apply", "list", "given", "relation", "pow"))
_LATEX_SEPARATORS = {",": ", ", ";": "; ", ":": ":", "|": r" \mid ", "‖": r" \| "}
_INFIX_SIGNS = {NodeKind.ADD: "+", NodeKind.MUL: " ", NodeKind.DOT: " ", NodeKind.POW: "^", NodeKind.DIV: "/"}


@lru_cache(2048)
def format_node(node: Node) -> str:
    parts = [format_node(arg) for arg in node.args]
    match node.op:
        case NodeKind.NAME:
            return _format_name(node, parts)
        case NodeKind.UPPER:
            return f"^({parts[0].strip('()')})"
        case NodeKind.NUMBER | NodeKind.LABEL | NodeKind.CONSTANT | NodeKind.NONE:
            return node.text.lstrip("\\").removeprefix("text")
        case NodeKind.APPLY | NodeKind.INVERSE:
            arguments = "".join(part + mark for part, mark in zip(parts[1:], node.text.ljust(len(parts)), strict=False))
            return f"{parts[0]}{'^-1' * (node.op == NodeKind.INVERSE)}({arguments.strip()})"
        case NodeKind.PROB:
            return f"{parts[0]}({parts[1]}{'|' * bool(parts[2])}{parts[2]})"
        case NodeKind.LIST:
            return (node.text[-1:] or ",").join(parts)
        case op if op in _INFIX_SIGNS or op in (NodeKind.RELATION, NodeKind.OPERATION):
            sign = _INFIX_SIGNS.get(op) or f" {node.text.lstrip('\\')} "
            operands = (
                f"({part})" if arg.op == NodeKind.ADD else part for part, arg in zip(parts, node.args, strict=True)
            )
            return sign.join(operands).replace("+-", "-").strip()
        case NodeKind.NEG:
            return f"-({parts[0]})" if node.args[0].op == NodeKind.ADD else f"-{parts[0]}"
        case NodeKind.TRANSPOSE if node.args[0].op == NodeKind.NAME:
            return f"{parts[0]}^T"
    return f"{node.text if node.text.isalpha() else node.op}({','.join(filter(None, parts))})"


def format_node_latex(node: Node) -> str:
    """Like `format_node`, as LaTeX. Each name is escaped, so that none of the author's text becomes a command."""
    parts = [format_node_latex(arg) for arg in node.args] if node.op in _LATEX_OPS else []
    match node.op:
        case NodeKind.PROB:
            return f"{parts[0]}({r' \mid '.join(filter(None, parts[1:]))})"
        case NodeKind.APPLY:
            marks = (_LATEX_SEPARATORS.get(mark, "") for mark in node.text.ljust(len(parts)))
            return f"{parts[0]}({''.join(part + mark for part, mark in zip(parts[1:], marks, strict=False))})"
        case NodeKind.LIST | NodeKind.GIVEN:
            return ", ".join(parts)
        case NodeKind.RELATION if node.text in RELATIONS:
            return f"{parts[0]} {node.text} {parts[1]}"
        case NodeKind.POW if node.args[0].op == NodeKind.NAME and "^" not in parts[0]:
            return f"{parts[0]}^{{{parts[1]}}}"
    return format_symbol_latex(format_node(node))


def _format_name(name: Node, parts: list[str]) -> str:
    accents = "".join(f"_{accent}" for accent in _ACCENT.findall(name.text))
    subscripts = [part for part, arg in zip(parts, name.args, strict=True) if arg.op != NodeKind.UPPER]
    index = ("" if all(len(part) == 1 for part in subscripts) else ",").join(subscripts)
    subscript = f"_{index}" if len(index) == 1 else f"_{{{index}}}" * bool(index)
    superscripts = "".join(part for part in parts if part.startswith("^"))
    marks = "'" * name.text.count("'") + "^*" * name.text.count("*")
    letter = "Δ" * name.text.startswith("\\Delta{") + get_letter(name).lstrip("\\")
    return letter + accents + subscript + superscripts + marks
