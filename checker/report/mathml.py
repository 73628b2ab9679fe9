"""LaTeX as MathML that can wrap onto several lines."""

from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from checker.ir.results import Formula
from checker.report.line_breaks import RELATIONS, find_top_level_operators, split_formula

# The font's prime is already raised and small, so the style sheet sets it lower and larger in a superscript.
_PRIME = "<mo>′</mo>", '<mo class="prime">′</mo>'
# The style sheet draws the box. Firefox would draw a second one.
_BOX = '<menclose notation="box"', '<menclose notation="none"'


def typeset_formula(formula: Formula) -> Markup:
    """Return `formula` as MathML, or as plain text if its LaTeX cannot be parsed."""
    try:
        return _convert_latex(formula.latex)
    except LatexError:
        return Markup('<code class="plain">{}</code>').format(formula.text)


@lru_cache(maxsize=1024)
def _convert_latex(latex: str) -> Markup:
    """Browsers do not break a `math` element, so a long formula is several of them."""
    try:
        return _convert_parts(split_formula(latex))
    except LatexError:  # a split between factors can separate a command from an argument without braces
        return _convert_parts(split_formula(latex, bracket_depth=0))


def _convert_parts(parts: list[str]) -> Markup:
    converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
    blocks = [converter.convert_with_local_state(part, displaystyle=True) for part in parts]
    # The style sheet keeps the display style, while the parts flow like words.
    return Markup(
        "<wbr>".join(block.replace('<math display="block">', "<math>", 1) for block in blocks)
        .replace(*_PRIME)
        .replace(*_BOX)
    )


def split_repeated_side(step: Formula, previous_step: Formula | None) -> tuple[Formula | None, Formula]:
    """Return the left side of `step` and the rest, or None and `step` unless that side ends `previous_step`."""
    if previous_step is None:
        return None, step
    ends = [
        (offset, operator)
        for offset, operator in find_top_level_operators(previous_step.latex)
        if operator in RELATIONS or operator == r"\quad"
    ]
    starts = [offset for offset, operator in find_top_level_operators(step.latex) if operator in RELATIONS]
    if not ends or not starts:
        return None, step
    row = previous_step.latex[ends[0][0] + len(ends[0][1]) : ends[1][0] if ends[1:] else None]
    if row.strip() != step.latex[: starts[0]].strip():
        return None, step
    return Formula(row, ""), Formula("{}" + step.latex[starts[0] :], step.text)
