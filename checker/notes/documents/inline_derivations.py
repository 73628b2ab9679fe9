"""Distinguishes an inline derivation from an inline range or assignment, which is a premise."""

import re

_RELATION = r"[=<>≤≥∝]|\\(?:leq?|geq?|leqslant|geqslant|lt|gt|propto|approx|equiv|coloneqq|triangleq)(?![a-zA-Z])"
RELATION = re.compile(_RELATION)
_TOKEN = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?)\s*[<>]|(?P<opening>[({\[]|\\\{|\\langle|\\begin\b)"
    rf"|(?P<closing>[)}}\]]|\\\}}|\\rangle|\\end\b)|(?P<relation>[:<>]=|{_RELATION})"
    r"|(?P<separator>[,;:]|\\(?:q?quad|implies|iff|Rightarrow|Leftrightarrow|to|mapsto|in|sim|forall)(?![a-zA-Z]))"
    r"|\\[a-zA-Z]+|\\."
)
_SCRIPT_OR_ARGUMENT_LIST = re.compile(r"_\{[^{}]*\}|\^\{\([^{}]*\)\}|\^\{?(?:\*|\\ast|\\star)\}?|\([\w\s,|\\]*\)")
_OPERATION = re.compile(
    r"\S\s*[-+/*^]|\\(?:[dt]?frac|sum|prod|i*nt|sqrt|cdot|times|log|ln|exp|nabla|partial|lim|binom|det)(?![a-zA-Z])"
)
_ALIGNED_ROWS = re.compile(r"\s*(?:\\displaystyle\s*)?\\begin\{(?:align|split|gather|eqnarray|equation)")
_ELLIPSIS = re.compile(r"\s*(?:\\[lc]?dots[bc]?|\.\.\.)\s*")


def is_inline_derivation(latex: str, is_whole_paragraph: bool = False) -> bool:
    """Return whether `latex` has a chain of two or more relations that computes something.

    `0 < x < 1`, `0 \\le p(x) \\le 1 - a`, `a = b = 0` and `x_1 = \\dots = x_n` do not. One relation is enough in a
    formula that is laid out like a display: it has aligned rows, or `is_whole_paragraph`.
    """
    relation_count = len(RELATION.findall(latex))
    if relation_count and (_ALIGNED_ROWS.match(latex) or is_whole_paragraph and _OPERATION.search(latex)):
        return True
    if relation_count < 2:
        return False
    sides: list[str] = []
    relations: list[str] = []
    depth = side_start = 0
    for match in _TOKEN.finditer(latex + " ,"):
        depth = max(depth + (match.lastgroup == "opening") - (match.lastgroup == "closing"), 0)
        if depth or match.lastgroup not in ("relation", "separator"):
            continue
        sides.append(latex[side_start : match.start()])
        side_start = match.end()
        if match.lastgroup == "relation":
            relations.append(match[0])
        elif _is_computation(sides, relations):
            return True
        else:
            sides, relations = [], []
    return False


def _is_computation(sides: list[str], relations: list[str]) -> bool:
    if len(relations) < 2 or any(not side.strip() or _ELLIPSIS.fullmatch(side) for side in sides):
        return False
    is_compound = [bool(_OPERATION.search(_SCRIPT_OR_ARGUMENT_LIST.sub("", side))) for side in sides]
    return any(is_compound[:-1]) if "=" in relations else is_compound[1] and sum(is_compound) >= 2
