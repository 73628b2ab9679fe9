"""Proofs by induction on an integer symbol, with the recurrences among the premises."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import OO, number
from checker.ir.operators import Op
from checker.ir.recurrences import collect_members
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, make_term
from checker.ir.traversal import (
    collect_symbols,
    get_declared_terms,
    make_fresh_variable,
    replace_subterms,
    substitute,
    walk_terms,
)
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.induction.sequences import SequencePremises
from checker.symbolic.induction.unrolling import split_off_terms
from checker.symbolic.normal import cases, forms
from checker.symbolic.signs import definedness

_ATTEMPT_STEPS = 16_000
_MAX_ORDER, _MAX_INDUCTIONS = 3, 4
_RELATIONS = (Op.EQ, Op.LT, Op.LE, Op.GT, Op.GE, Op.FACT)


class Induction(NamedTuple):
    """An induction that runs from `start` to `variable`, upwards if `direction` is 1 and downwards if it is -1."""

    variable: Term
    start: Term
    direction: int

    def advance(self, value: Term, steps: int) -> Term:
        return normalize_size(build.add(value, number(self.direction * steps)))

    def precedes(self, first: Term, second: Term) -> Term:
        return first <= second if self.direction > 0 else first >= second


def prove_by_induction(statement: Term, ctx: Context) -> bool:
    """Return whether `statement` follows from instances and sums of the quantified premises, or by induction."""
    if statement.op not in _RELATIONS or any(n.op in (Op.DERIVATIVE, Op.AT) for n in walk_terms(statement)):
        return False
    premises = SequencePremises(ctx)
    with ctx.limit_steps(5 * _ATTEMPT_STEPS // 2 if premises.order else _ATTEMPT_STEPS // 2):
        attempts = _list_attempts(_evaluate_means(statement, ctx), premises)
        return any(ctx.try_rule(_run_attempt, attempt, ctx) is not None for attempt in attempts)
    return False


def _evaluate_means(statement: Term, ctx: Context) -> Term:
    """Simplify the expectations and integrals of `statement`, since only a closed form is known to be defined."""
    evaluated = definedness.collect_evaluated_subterms(statement)
    means = {node: normal.simplify(node, ctx) for node in evaluated if node.op in (Op.EXPECT, Op.INTEGRAL)}
    return replace_subterms(statement, means)


def _list_attempts(statement: Term, premises: SequencePremises) -> list[Callable[[], bool]]:
    """Return the methods to try on `statement`, the likeliest first."""
    inductions = islice(_generate_inductions(statement, premises), _MAX_INDUCTIONS)
    attempts: list[Callable[[], bool]] = [partial(_run_induction, statement, each, premises) for each in inductions]
    if premises.order:
        attempts.insert(1, partial(_prove_by_solving, statement, premises))
    if premises.schemas:
        has_initial_value = any(member.args[1].op == Op.NUMBER for member in collect_members(statement))
        is_telescoping = statement.op != Op.EQ and any(node.op == Op.SUM for node in walk_terms(statement))
        position = 2 if has_initial_value and not is_telescoping else 0
        attempts.insert(position, partial(_prove_by_summing, statement, premises))
    return attempts


def _run_attempt(attempt: Callable[[], bool], ctx: Context) -> Term | None:
    with ctx.limit_steps(_ATTEMPT_STEPS), suppress(forms.UndefinedError):
        return build.TRUE if attempt() else None
    return None


def _prove_by_summing(statement: Term, premises: SequencePremises) -> bool:
    """Use single instances of the premises, and their sums."""
    sums = premises.sum_inequalities(statement)
    if sums:
        premises.ctx.record_method("summing the premises")
    return premises.prove_goal(statement, sums, None, premises.ctx)


def _prove_by_solving(statement: Term, premises: SequencePremises) -> bool:
    """Use the solutions of the linear recurrences, which need `statement` to hold at no other index."""
    ctx = premises.ctx
    solutions = premises.solve_recurrences(statement)
    ctx.record_method("solving the recurrence")
    return bool(solutions) and premises.prove_goal(statement, solutions, None, ctx)


def _generate_inductions(statement: Term, premises: SequencePremises) -> Iterator[Induction]:
    nodes = list(walk_terms(statement))
    counters = [s for m in collect_members(statement) if m.args[0] in premises.sequences for s in m.args[1:]]
    counters += [end for node in nodes if node.op in (Op.SUM, Op.PRODUCT) for end in node.args[2:]]
    counters += [node.args[1] for node in nodes if node.op == Op.POW]
    # The rules for matrices assume that a size or an entry's index is valid, which need not hold for smaller values.
    fixed = [size for node in nodes for size in node.shape or ()]
    fixed += [index for node in nodes if node.op in (Op.ENTRY, Op.SLICE) for index in node.args[1:]]
    variables = dict.fromkeys(
        symbol
        for counter in counters
        for symbol in sorted(counter.free_symbols & statement.free_symbols, key=lambda symbol: symbol.stable_hash)
        if _is_integer_scalar(symbol) and not any(symbol in part.free_symbols for part in fixed)
    )
    inductions = [
        Induction(variable, start, direction)
        for direction in (1, -1)
        for variable in variables
        for start in _find_bounds(variable, direction, premises.ctx)
    ]
    yield from sorted(inductions, key=lambda induction: induction.start not in statement.free_symbols)


def _is_integer_scalar(symbol: Term) -> bool:
    declared = symbol.declaration
    return "integer" in declared.facts and not (declared.axes or declared.arity or declared.shape)


def _find_bounds(variable: Term, direction: int, ctx: Context) -> list[Term]:
    """Return the integer lower bounds of `variable` in `ctx`, or for a `direction` of -1 its upper bounds."""
    bounds = [variable.declaration.bounds[direction < 0]] if variable.declaration.bounds else []
    for condition in ctx.conditions:
        if condition.op in (Op.LT, Op.LE, Op.GT, Op.GE):
            low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
            bound, bounded = (low, high)[::direction]
            if bounded is variable:
                bounds.append(build.add(bound, number(direction * (condition.op in (Op.LT, Op.GT)))))
    symbolic = [b for b in bounds if b.free_symbols and variable not in b.free_symbols and signs.is_integer(b, ctx)]
    interval = signs.infer_interval(variable, ctx)
    literal = interval.low if direction > 0 else interval.high
    literals = [] if isinstance(literal, float) else [number(literal)]
    return list(dict.fromkeys(map(normalize_size, symbolic + literals)))


def _run_induction(statement: Term, induction: Induction, premises: SequencePremises) -> bool:
    """Prove `statement` at the first values and from each value to the next. The premises keep the original symbol."""
    variable, start, ctx = induction.variable, induction.start, premises.ctx
    facts = _infer_counter_facts(start if induction.direction > 0 else variable, ctx)
    counter = cases.make_fresh_integer("k", statement, ctx, facts)
    after_start = induction.precedes(start, counter)

    def instantiate(value: Term) -> Term:
        return substitute(statement, {variable: value})

    # A proved step holds only where it is defined, so every value on the way must be defined.
    indices = _find_unconstrained_indices(statement, induction, ctx)
    range_ctx = ctx.with_assumptions(after_start, induction.precedes(counter, variable))
    if not _is_total(instantiate(counter), statement, {variable, *indices}, range_ctx):
        return False
    for order in range(1, min(max(premises.order, 1), _MAX_ORDER) + 1):
        base = induction.advance(start, order - 1)
        base_ctx = ctx.with_assumptions(induction.precedes(base, variable)) if order > 1 else ctx
        if not _prove_instance(instantiate(base), premises, base_ctx):
            return False
        goal_value = induction.advance(counter, order)
        step_ctx = ctx.with_assumptions(after_start, induction.precedes(goal_value, variable))
        hypotheses = [instantiate(induction.advance(counter, step)) for step in range(order)]
        hypotheses += [_generalize(hypothesis, indices) for hypothesis in hypotheses if indices]
        if _prove_step(instantiate(goal_value), hypotheses, counter, induction.direction, premises, step_ctx):
            ctx.record_method(f"{'induction' if induction.direction > 0 else 'backward induction'} on {variable}")
            ctx.state.steps = dict.fromkeys(
                (f"it holds for {variable} = {start}", f"it carries over from {variable} = {counter} to {goal_value}")
            )
            return True
    return False


def _infer_counter_facts(low: Term, ctx: Context) -> tuple[str, ...]:
    return ("positive",) if signs.is_positive(low, ctx) else ("nonnegative",) if signs.is_nonnegative(low, ctx) else ()


def _find_unconstrained_indices(statement: Term, induction: Induction, ctx: Context) -> list[Term]:
    """Return the free indices of `statement` about which nothing is assumed, so that it is proved for all of them."""
    declared = [part for symbol in collect_symbols(statement, *ctx.conditions) for part in get_declared_terms(symbol)]
    constrained = {
        s for part in (induction.variable, induction.start, *ctx.conditions, *declared) for s in part.free_symbols
    }
    return [
        symbol
        for symbol in sorted(statement.free_symbols - constrained, key=lambda symbol: symbol.stable_hash)
        if symbol.declaration.facts == ("integer",) and _is_integer_scalar(symbol)
        if (bounds := symbol.declaration.bounds) and OO not in bounds
    ]


def _generalize(hypothesis: Term, indices: list[Term]) -> Term:
    for index in indices:
        bound = make_fresh_variable(build.symbol("j", "integer"), *walk_terms(hypothesis))
        hypothesis = make_term(Op.FORALL, (substitute(hypothesis, {index: bound}), bound, *get_declared_terms(index)))
    return hypothesis


def _is_total(instance: Term, statement: Term, varying: set[Term], ctx: Context) -> bool:
    """Return whether `instance` is defined in `ctx`, given that `statement` is: their parts without `varying` agree."""
    defined = definedness.collect_evaluated_subterms(statement)
    return instance.error_message is None and definedness.is_total_given(
        instance, [node for node in defined if node.free_symbols.isdisjoint(varying)], ctx
    )


def _prove_instance(goal: Term, premises: SequencePremises, ctx: Context) -> bool:
    goal = split_off_terms(goal, None, 0, ctx)
    return premises.prove_goal(goal, [], None, ctx)


def _prove_step(
    goal: Term, hypotheses: list[Term], counter: Term, direction: int, premises: SequencePremises, ctx: Context
) -> bool:
    goal, *hypotheses = (split_off_terms(part, counter, direction, ctx, hypotheses[0]) for part in (goal, *hypotheses))
    return premises.prove_goal(goal, hypotheses, counter, ctx)
