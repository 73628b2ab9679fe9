"""Calls the prover on a part of a formula, and returns the result in the formula's own names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from checker.engine.closed_forms import create_context, generate_forms
from checker.engine.tidying import count_printed_nodes, restore_symbols, tidy_term
from checker.explanation.notations import (
    fold_expectations,
    get_text,
    is_expectation,
    is_named,
    rewrite_subterms,
)
from checker.explanation.steps import Scope
from checker.ir import build
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Notation, Term, make_term
from checker.ir.traversal import get_scoped_variables, replace_args, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus.integrals import antiderivatives
from checker.symbolic.core.context import StepLimitError
from checker.symbolic.signs import definiteness

_MAX_STEPS, _FACT_STEPS = 25_000, 1500
_MAX_FORM_NODES = 900
_MATRIX_FACTS = ("positive_definite", "symmetric", "diagonal", "invertible")
_BRACKET = Notation(
    r"\left[#1\right]_{#2 = #3}^{#4}",
    lambda f, x, low, high: make_term(Op.LIMIT, (f, x, high), "-") - make_term(Op.LIMIT, (f, x, low), "+"),
)


@dataclass(frozen=True)
class Evaluation:
    forms: Sequence[Term]  # with derivatives taken, then in normal form, then factored; it may end early
    methods: Sequence[str]

    def get_shortest_form(self) -> Term:
        return min(self.forms, key=count_printed_nodes)


def evaluate_formula(formula: Term, scope: Scope, *, keep_names: bool = True) -> Evaluation | None:
    """Return the prover's forms of `formula` that can be printed. With `keep_names`, notations stay folded."""
    with suppress(ClaimError, UnsupportedError):
        abstracted, values = _abstract_names(formula, scope) if keep_names else (formula, {})
        lowered, ctx = create_context(abstracted, scope.given, _MAX_STEPS)
        originals = (abstracted, scope.statement, *scope.given)
        forms = []
        for form in generate_forms(lowered, ctx):
            if form.node_count <= _MAX_FORM_NODES:
                restored = tidy_term(restore_symbols(form, originals))
                forms.append(substitute(fold_expectations(restored, originals, scope.internal_symbols), values))
        methods = ctx.state.methods
        if printable := [
            form for form in forms if scope.is_printable(form) and values.keys().isdisjoint(form.free_symbols)
        ]:
            return Evaluation(printable, [name for name in methods if not methods[name]] or list(methods))
    return None


def find_antiderivative(integral: Term, scope: Scope) -> Term | None:
    """Return `integral` as an antiderivative in brackets between its limits, or None."""
    with suppress(ClaimError, UnsupportedError, StepLimitError):
        lowered, ctx = create_context(integral, scope.given, _MAX_STEPS)
        body, variable, low, high = lowered.args
        inside = ctx.enter_binder(variable, low, high)
        found = antiderivatives.find_antiderivative(normal.simplify(body, inside), variable, inside)
        if found is not None:
            forms = [
                tidy_term(restore_symbols(substitute(form, {variable: integral.args[1]}), (integral, *scope.given)))
                for form in generate_forms(found, inside)
            ]
            return (
                make_term(Op.NOTATION, (min(forms, key=count_printed_nodes), *integral.args[1:]), _BRACKET)
                if forms
                else None
            )
    return None


def _abstract_names(formula: Term, scope: Scope) -> tuple[Term, dict[Term, Term]]:
    """Return `formula` with symbols in place of its notations, and the value of each symbol. A notation stays if it
    depends on a variable of integration or differentiation.
    """
    placeholders: dict[tuple[str, tuple[Term, ...]], Term] = {}
    values: dict[Term, Term] = {}

    def abstract_under(root: Term, indices: tuple[Term, ...], variables: frozenset[Term]) -> Term:
        def abstract_node(node: Term) -> Term | None:
            if node.op in (Op.SUM, Op.PRODUCT):
                return replace_args(
                    node, (abstract_under(node.args[0], (*indices, node.args[1]), variables), *node.args[1:])
                )
            if scoped := get_scoped_variables(node):
                return replace_args(
                    node, (abstract_under(node.args[0], indices, variables | set(scoped)), *node.args[1:])
                )
            if is_expectation(node):
                bound = node.args[0].free_symbols - node.free_symbols
                return replace_args(node, [abstract_under(node.args[0], indices, variables | bound)])
            if not is_named(node):
                return None
            if not variables.isdisjoint(node.free_symbols):
                return node
            used = tuple(index for index in dict.fromkeys(indices) if index in node.free_symbols)
            if (key := (get_text(node), used)) not in placeholders:
                facts, axes = _infer_facts(node, scope), (None,) * len(used)
                placeholders[key] = build.symbol(f"name {len(placeholders)}", *facts, shape=node.shape, axes=axes)
                values[placeholders[key]] = make_term(Op.RULE, (node, *used)) if used else node
            return placeholders[key][used] if used else placeholders[key]

        return rewrite_subterms(root, abstract_node)

    return abstract_under(formula, (), frozenset()), values


def _infer_facts(node: Term, scope: Scope) -> list[str]:
    if any(part.op in (Op.DERIVATIVE, Op.LIMIT) for part in walk_terms(node)):
        return []
    with suppress(StepLimitError):
        lowered, ctx = create_context(node, scope.given, _FACT_STEPS)
        if node.shape is None:
            return ["positive"] * signs.is_positive(lowered, ctx)
        is_square = node.shape[0] is node.shape[1]
        return [fact for fact in _MATRIX_FACTS if is_square and definiteness.has_property(lowered, fact, ctx)]
    return []
