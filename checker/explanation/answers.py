"""Finds what the left side of a refuted equation equals, and the term that its right side lacks."""

from collections.abc import Iterator, Sequence

from checker.engine.closed_forms import is_unevaluated
from checker.engine.tidying import count_printed_nodes, split_sum
from checker.explanation.evaluation import evaluate_formula
from checker.explanation.naming import get_unordered_key
from checker.explanation.notations import is_expectation, walk_printed
from checker.explanation.steps import Scope
from checker.ir.operators import Op
from checker.ir.printing import format_formula
from checker.ir.results import RightAnswer
from checker.ir.terms import Term
from checker.numeric.arithmetic_state import isolate_arithmetic

_MAX_CLAIM_NODES, _MAX_VALUE_NODES, _MAX_MISSING_NODES = 1500, 100, 40


def find_right_answer(statement: Term, given: Sequence[Term]) -> RightAnswer | None:
    """Return the verified answer to the refuted equation `statement` under `given`, or None."""
    if statement.op != Op.EQ or statement.node_count > _MAX_CLAIM_NODES:
        return None
    try:
        with isolate_arithmetic():
            return _find_answer(statement, Scope(statement, tuple(given)))
    except Exception:  # the verdict stands without an answer
        return None


def _generate_forms(formula: Term, scope: Scope) -> Iterator[Term]:
    """Yield the evaluated forms of `formula`, with its notations and without, shortest first."""
    evaluations = (evaluate_formula(formula, scope, keep_names=keep_names) for keep_names in (True, False))
    forms = dict.fromkeys(form for evaluation in evaluations if evaluation for form in evaluation.forms)
    evaluated = [form for form in forms if not any(map(is_unevaluated, walk_printed(form)))]
    yield from sorted(
        evaluated, key=lambda form: (sum(map(is_expectation, walk_printed(form))), count_printed_nodes(form))
    )


def _find_answer(statement: Term, scope: Scope) -> RightAnswer | None:
    left, right = statement.args
    value = next(
        (form for form in _generate_forms(left, scope) if get_unordered_key(form) != get_unordered_key(left)), None
    )
    if value is not None and (
        count_printed_nodes(value) > _MAX_VALUE_NODES or not scope.verify_claim(left.eq(value)).verdict.holds
    ):
        value = None
    missing = next(_generate_forms(left - right, scope), None) if left.shape == right.shape else None
    if missing is not None:
        # A difference that is longer than the answer, or that cancels the whole right side, names no omission.
        limit = min(_MAX_MISSING_NODES, count_printed_nodes(left if value is None else value) + 4)
        is_short = len(split_sum(missing)) == 1 and count_printed_nodes(missing) <= limit and bool(right.free_symbols)
        if not (is_short and scope.verify_claim(left.eq(right + missing)).verdict.holds):
            missing = None
    if value is None and missing is None:
        return None
    return RightAnswer(*(None if part is None else format_formula(part) for part in (value, missing)))
