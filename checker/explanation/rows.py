"""Typesets the steps of an explanation as `ProofRow`s."""

from collections.abc import Callable, Sequence

from checker.engine.enclosures import has_rounded_numbers
from checker.engine.tidying import count_printed_nodes
from checker.explanation.statements import explain_statement
from checker.explanation.steps import Scope, Step
from checker.ir.operators import Op
from checker.ir.printing import format_formula
from checker.ir.results import Formula, ProofRow
from checker.ir.terms import Term
from checker.ir.traversal import resolve_errata
from checker.numeric.arithmetic_state import isolate_arithmetic

_MAX_CLAIM_NODES = 1500
_RELATIONS = {
    Op.EQ: Formula("=", "="),
    Op.NE: Formula(r"\neq", "!="),
    Op.LT: Formula("<", "<"),
    Op.LE: Formula(r"\leq", "<="),
    Op.GT: Formula(">", ">"),
    Op.GE: Formula(r"\geq", ">="),
    Op.IFF: Formula(r"\iff", "<=>"),
    Op.PROPORTIONAL: Formula(r"\propto", "is proportional to"),
    Op.OFFSET: Formula("=", "="),
}
_APPROXIMATION = Formula(r"\approx", "is about")
_CONSTANT = Formula(r" + \text{const}", " + const")
_EMPTY = Formula("", "")


def build_steps(statement: Term, given: Sequence[Term], on_progress: Callable[[], None] | None = None) -> list[Step]:
    """Return the steps that explain `statement`, which is proved under `given`, or none if it is too large."""
    statement, *premises = map(resolve_errata, (statement, *given))
    if statement.node_count > 100 * _MAX_CLAIM_NODES or count_printed_nodes(statement) > _MAX_CLAIM_NODES:
        return []
    with isolate_arithmetic():
        return explain_statement(statement, Scope(statement, tuple(premises), on_progress=on_progress))


def build_rows(
    statement: Term, given: Sequence[Term], on_progress: Callable[[], None] | None = None
) -> tuple[ProofRow, ...]:
    """Return the rows that explain `statement`. If they cannot be built, return none, since the verdict stands."""
    try:
        return format_steps(build_steps(statement, given, on_progress))
    except Exception:
        return ()


def format_steps(steps: Sequence[Step]) -> tuple[ProofRow, ...]:
    rows, suffix = [], _EMPTY
    for previous, step in zip((None, *steps), steps, strict=False):
        formula = format_formula(step.term)
        suffix = _EMPTY if step.relation is None else _CONSTANT if step.relation == Op.OFFSET else suffix
        if step.relation is not None and previous is not None:
            is_rounded = step.relation == Op.EQ and has_rounded_numbers(step.term) > has_rounded_numbers(previous.term)
            sign = _APPROXIMATION if is_rounded else _RELATIONS[step.relation]
            formula = Formula(
                f"{{}}{sign.latex} {formula.latex}{suffix.latex}", f"{sign.text} {formula.text}{suffix.text}"
            )
        uses = tuple(dict.fromkeys(map(format_formula, step.uses)))
        rows.append(ProofRow(formula.latex, formula.text, str(step.rule), uses))
    return tuple(rows)
