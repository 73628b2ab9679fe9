"""The closed form of an expression in LaTeX: the task behind `check compute`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from checker.api.closed_form import compute_closed_form
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.printing import format_formula
from checker.ir.results import Formula
from checker.ir.terms import make_term
from checker.notes.binding.records import Step
from checker.notes.checking import build_formula_document, plan_document
from checker.notes.lowering.calculus import is_indefinite_integral
from checker.notes.lowering.conventions import find_conventions
from checker.notes.lowering.records import GuessCode, Interpretation, LoweringError
from checker.notes.lowering.relations import lower_relation
from checker.notes.search.facts import build_rules
from checker.notes.syntax.tree import Node, NodeKind, transform_tree
from checker.runner.tasks import Heartbeat

_MAX_SUBSTITUTION_ROUNDS = 4


class Computation(NamedTuple):
    reading: Formula
    value: Formula | None  # None if no closed form was verified
    assumptions: tuple[str, ...]  # what the reading takes for granted beyond the premises


def _substitute_premises(tree: Node, step: Step) -> Node:
    """Return `tree` with the definitions and the stated distributions of `step` substituted."""
    rules = [rule for fact in step.facts for rule in build_rules(fact, step.symbols.indices)[:1]]

    def expand_convention(node: Node) -> Node:
        return next((item.value for item in find_conventions(node, step.symbols) if item.is_firm), node)

    for _ in range(_MAX_SUBSTITUTION_ROUNDS):
        for rule in rules:
            tree = rule.rewrite_tree(tree)
    return transform_tree(tree, expand_convention)


def compute_latex(path: Path, latex: str, given: Sequence[str], heartbeat: Heartbeat) -> Computation:
    """Evaluate the expression `latex` under the premises in `given`. Raise `ClaimError` if it cannot be read."""
    # The binder works on relations, so the expression is bound as both sides of an equation.
    document = build_formula_document(str(path), f"{latex} = {latex}", given)
    if document.problems:
        raise ClaimError(document.problems[0].message)
    steps = [planned.step for planned in plan_document(document, str(path)).steps]
    if len(steps) != 1:
        raise ClaimError("Expected one expression with no relation sign. To check an equation, use `check formula`.")
    step = steps[0]
    if not step.left.readings:
        raise ClaimError(f"cannot read the expression: {step.left.error_message}")
    tree = _substitute_premises(step.left.readings[0], step)
    try:
        lowered = lower_relation(tree, "=", tree, step.symbols, Interpretation(evaluate_integrals=True), step.premises)
    except LoweringError as error:
        raise ClaimError(f"cannot read the expression: {error}") from None
    expression = lowered.terms.get(tree, lowered.statement.args[0])
    guesses = list(lowered.guesses)
    is_antiderivative = is_indefinite_integral(tree) and NodeKind.PROB not in tree.ops
    if is_antiderivative and expression.op == Op.INTEGRAL and expression.args[1].shape is None:
        expression = make_term(Op.ANTIDERIVATIVE, expression.args[:2])
        guesses = [guess for guess in guesses if guess.code != GuessCode.ASSUMED_RANGE]
    is_supported = all(guess.can_confirm and guess.code != GuessCode.FINITE_MODEL for guess in guesses)
    value = compute_closed_form(expression, lowered.given) if is_supported else None
    assumptions = tuple(dict.fromkeys(guess.description for guess in guesses))
    return Computation(format_formula(expression), None if value is None else format_formula(value), assumptions)
