"""Reduces every kind of statement to the few kinds that the two halves decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from checker.engine.domains import DomainCheck
from checker.engine.lowering import lower_formulas
from checker.ir import build
from checker.ir.build import ONE, TRUE, ZERO, divide, mul, subtract
from checker.ir.claim import Claim
from checker.ir.complex_values import PARTS_LABEL
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.function_optima import build_function_conditions, has_function_variable
from checker.ir.operators import Op
from checker.ir.recurrences import parse_schema
from checker.ir.relations import IMPLIED_SIGN_COMPARISONS, NEGATED_COMPARISONS
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, make_term
from checker.ir.traversal import (
    collect_symbols,
    get_base_symbol,
    make_fresh_variable,
    substitute,
    transform_term,
    walk_terms,
)
from checker.numeric.sampling.declarations import generate_declared_conditions
from checker.symbolic.requirements import may_be_flat
lazy from checker.engine.calculus import reduce_calculus

_CALCULUS_OPERATIONS = frozenset((Op.ANTIDERIVATIVE, Op.ORDER, Op.DIRAC))
_DECIDED = (*build.COMPARISONS, Op.FACT, Op.APPROX, Op.OPTIMUM, Op.OR)
_INDEX = build.symbol("i", "integer")


@dataclass(frozen=True)
class Obligation:
    """One claim to decide. A statement holds if all of its obligations are met."""

    claim: Claim
    note: str = ""  # what the two sides of a counterexample are, if not those of the statement
    must_fail: bool = False  # met if the claim is refuted
    sufficient: bool = False  # it shows the statement, but its failure refutes nothing
    alternatives: tuple[Claim, ...] = ()  # other sufficient claims
    domain_checks: tuple[DomainCheck, ...] = ()  # they apply once the claim is confirmed
    shows_sides: bool = True  # if not, a counterexample has only its point and `note`


def build_obligations(statement: Term, given: Sequence[Term]) -> list[Obligation]:
    statement, *premises = formulas = lower_formulas([statement, *given])
    if _CALCULUS_OPERATIONS.isdisjoint(node.op for node in walk_terms(*formulas)):
        return list(_reduce_statement(statement, _flatten_premises(premises)))
    return [
        replace(part, note=subgoal.note or part.note, sufficient=subgoal.is_sufficient, shows_sides=subgoal.shows_sides)
        for subgoal in reduce_calculus(statement, _flatten_premises(premises))
        for part in _reduce_statement(subgoal.statement, subgoal.given)
    ]


def build_plain_claim(statement: Term, given: Sequence[Term]) -> Claim:
    """Return the claim for a comparison or a disjunction `statement`, without the cost of its domain checks."""
    statement, *premises = lower_formulas([statement, *given])
    return _build_claim(statement, _flatten_premises(premises))


def _flatten_premises(premises: Sequence[Term]) -> tuple[Term, ...]:
    flat: list[Term] = []
    for premise in premises:
        if premise.op == Op.AND:
            flat += _flatten_premises(premise.args)
        elif premise.op == Op.IMPLIES:
            flat.append(make_term(Op.OR, (_negate_comparison(premise.args[0]), premise.args[1])))
        elif premise.op == Op.NOT:
            flat.append(_negate_comparison(premise.args[0]))
        elif premise is build.FALSE:
            raise ClaimError("A premise is false by the symbols' own assumptions, so no point meets the premises.")
        elif premise.op in build.CONDITIONS:
            flat.append(premise)
        elif premise is not TRUE:
            raise ClaimError(f"The premise `{premise}` is not a condition. Write an equation or an inequality.")
    return tuple(dict.fromkeys(flat))


def _negate_comparison(condition: Term) -> Term:
    return (
        make_term(NEGATED_COMPARISONS[condition.op], condition.args)
        if condition.op in NEGATED_COMPARISONS
        else make_term(Op.NOT, (condition,))
    )


def _reduce_statement(statement: Term, given: tuple[Term, ...]) -> Iterator[Obligation]:
    args = statement.args
    match statement.op:
        case Op.OPTIMUM if has_function_variable(statement):
            yield from _reduce_function_optimum(statement, given)
        case op if op in _DECIDED:
            claim = _build_claim(statement, given)
            yield Obligation(claim, domain_checks=tuple(_build_domain_checks(claim)))
        case Op.AND if statement.label == PARTS_LABEL:
            for equation, part_name in zip(args, ("real", "imaginary"), strict=True):
                note = f"these are the {part_name} parts of the two sides"
                yield from (replace(part, note=note) for part in _reduce_statement(equation, given))
        case Op.AND:
            for conjunct in args:
                yield from _reduce_statement(conjunct, given)
        case Op.NOT if args[0].op in NEGATED_COMPARISONS:
            yield from _reduce_statement(_negate_comparison(args[0]), given)
        case Op.IMPLIES:
            yield from _reduce_statement(args[1], (*given, *_flatten_premises(args[:1])))
        case Op.IFF:
            for assumed, concluded in (args, args[::-1]):
                for part in _reduce_statement(concluded, (*given, *_flatten_premises([assumed]))):
                    description = f"{assumed} holds on a region where {concluded} has no value"
                    part = _require_values(part, description)
                    yield replace(part, note=part.note or f"there {assumed} holds, but not {concluded}")
        case Op.FORALL:
            index = _copy_symbol(args[1], [statement, *given], "", bounds=args[2:])
            yield from _reduce_statement(substitute(args[0], {args[1]: index}), given)
        case Op.PROPORTIONAL if statement.label == "posterior":
            yield from _reduce_posterior(args[0], args[1], args[2].args[0], given)
        case Op.PROPORTIONAL:
            first, *rest = _reduce_proportional(args[0], args[1], args[2].args, given)
            yield from (replace(first, domain_checks=_compare_domains(args[0], args[1], given)), *rest)
        case Op.OFFSET:
            checks = _compare_domains(args[0], args[1], given)
            primed, given = _make_second_point(args[2].args, [statement, *given], given)
            difference = subtract(*args[:2])
            note = "these are the difference of the two sides at two points, the second marked by primes"
            yield Obligation(
                _build_claim(difference.eq(substitute(difference, primed)), given), note, domain_checks=checks
            )
        case Op.SAME_OPTIMUM:
            # The logarithm of a likelihood that is 0 ranks the point last, as the likelihood does.
            checks = tuple(replace(check, zeros_allowed=True) for check in _compare_domains(args[0], args[1], given))
            yield replace(_reduce_same_optimum(statement, given), domain_checks=checks)
        case Op.WITNESS:
            values = dict(zip(args[1].args[::2], args[1].args[1::2], strict=True))
            yield from _reduce_witness(args[0], values, given, exists=statement.label == "exists")
        case _:
            raise ClaimError(f"`{statement}` is not a claim. Write an equation or an inequality, such as a.eq(b).")


def _reduce_function_optimum(statement: Term, given: tuple[Term, ...]) -> Iterator[Obligation]:
    """Yield the obligations that the value is feasible, and that no other function is better."""
    _, function, value, *others = statement.args
    point = _copy_symbol(build.symbol("x"), [statement, *given], "")
    conditions = None if others else build_function_conditions(function, value, point)
    if conditions is None:
        raise UnsupportedError("an optimum over functions needs one variable: a density, or a function of one number")
    low, high = function.declaration.bounds or (build.MINUS_OO, build.OO)
    support = [point > low] * (low is not build.MINUS_OO) + [point < high] * (high is not build.OO)
    constraints = [premise for premise in given if function in premise.free_symbols]
    premises = tuple(premise for premise in given if premise not in constraints)
    note = "these are the objective at the claimed optimum, and at a step from there towards another function"
    yield Obligation(_build_claim(statement, given), note)
    for condition in (*conditions, *(substitute(constraint, {function: value}) for constraint in constraints)):
        for part in _reduce_statement(
            condition, (*premises, *support) if point in condition.free_symbols else premises
        ):
            yield replace(_require_values(part, "the value is undefined"), note=f"the value does not meet {condition}")


def _compare_domains(lhs: Term, rhs: Term, given: tuple[Term, ...]) -> tuple[DomainCheck, ...]:
    """Return the checks that `lhs` and `rhs` are defined on the same regions."""
    return (
        DomainCheck(lhs, given, "only the right side has a value on a whole region", rhs),
        DomainCheck(rhs, given, "only the left side has a value on a whole region", lhs),
    )


def _require_values(obligation: Obligation, description: str) -> Obligation:
    """Return `obligation` with checks that also fail where both of its sides are undefined."""
    checks = tuple(replace(check, reference=ONE, description=description) for check in obligation.domain_checks)
    return replace(obligation, domain_checks=checks)


def _build_domain_checks(claim: Claim) -> Iterator[DomainCheck]:
    statement, given = claim.statement, claim.given
    if statement.op == Op.OPTIMUM:
        yield from _build_optimum_checks(statement, given)
    elif statement.op == Op.FACT:
        yield DomainCheck(statement.args[0], given, "the matrix has no value on a whole region")
    elif statement.op == Op.OR:
        for index, option in enumerate(statement.args):
            others = (*statement.args[:index], *statement.args[index + 1 :])
            premises = (*given, *map(_negate_comparison, others))
            yield DomainCheck(make_term(Op.INDICATOR, (option,)), premises, f"{option} has no value on a whole region")
    else:
        yield from _compare_domains(statement.args[0], statement.args[1], given)


def _build_optimum_checks(statement: Term, given: tuple[Term, ...]) -> Iterator[DomainCheck]:
    """Yield the checks that each value is defined, and on the boundary of a constraint for degenerate data only."""
    pairs = list(zip(statement.args[1::2], statement.args[2::2], strict=True))
    for variable, value in pairs:
        description = f"the value of {variable} is undefined on a whole region"
        yield DomainCheck(_get_first_member(value), given, description, statement.args[0])
    # A singular matrix of data, such as the scatter matrix of a small sample, counts as degenerate data.
    optimal_value = _substitute_values(statement.args[0], dict(pairs))
    description = "the objective is undefined at the claimed optimum on a whole region"
    yield DomainCheck(optimal_value, given, description, statement.args[0], singular_allowed=True)
    for premise in given:
        instance = premise
        while instance.op == Op.FORALL:
            instance = substitute(instance.args[0], {instance.args[1]: instance.args[2]})
        if instance.op in (Op.LT, Op.GT, Op.NE) and instance.args[0].shape is None:
            slack = subtract(*instance.args)
            if (optimal_slack := _substitute_values(slack, dict(pairs))) is not slack:
                description = f"the claimed optimum does not meet {premise}"
                yield DomainCheck(divide(ONE, optimal_slack), given, description, all_poles=True, refutes=True)


def _substitute_values(formula: Term, values: dict[Term, Term]) -> Term:
    """Return `formula` at `values`, whose keys may be symbols, members or entries."""
    formula = substitute(formula, {variable: value for variable, value in values.items() if variable.op == Op.SYMBOL})
    return transform_term(formula, lambda node: node if node.op == Op.SYMBOL else values.get(node, node))


def _get_first_member(value: Term) -> Term:
    return substitute(value.args[0], dict.fromkeys(value.args[1:], ONE)) if value.op == Op.RULE else value


def _build_claim(statement: Term, given: tuple[Term, ...]) -> Claim:
    """Return the claim, with each premise that states a fact of a matrix symbol moved into the symbol's declaration."""
    facts: dict[Term, set[str]] = {}
    rest = []
    for premise in given:
        if declared_fact := _match_matrix_fact(premise):
            facts.setdefault(declared_fact[0], set()).add(declared_fact[1])
        else:
            rest.append(premise)
    if not facts:
        return Claim(statement, given)
    declared = {
        s: make_term(Op.SYMBOL, (), replace(s.declaration, facts=tuple(sorted({*s.declaration.facts, *facts[s]}))))
        for s in facts
    }
    statement, *rest = (transform_term(part, lambda node: declared.get(node, node)) for part in (statement, *rest))
    return Claim(statement, tuple(rest))


def _match_matrix_fact(premise: Term) -> tuple[Term, str] | None:
    if premise.op == Op.FACT and premise.args[0].op == Op.SYMBOL:
        return premise.args[0], premise.label
    if premise.op == Op.EQ:
        for left, right in (premise.args, premise.args[::-1]):
            if right.op == Op.SYMBOL and left is right.T:
                return right, "symmetric"
            matrix = left.args[-1] if left.op == Op.MATMUL else left
            if right.op == Op.IDENTITY and matrix.op == Op.SYMBOL and left is mul(matrix.T, matrix):
                return matrix, "orthogonal" if right.shape == matrix.shape else "orthonormal"
    return None


def _copy_symbol(symbol: Term, context: Sequence[Term], suffix: str, **changes: Any) -> Term:
    used_names = {other.declaration.name for other in collect_symbols(*context)}
    name = symbol.declaration.name + suffix
    while name in used_names:
        name += "'"
    return make_term(Op.SYMBOL, (), replace(symbol.declaration, name=name, level=0, **changes))


def _make_second_point(
    variables: Sequence[Term], context: list[Term], given: tuple[Term, ...]
) -> tuple[dict[Term, Term], tuple[Term, ...]]:
    """Return primed copies of `variables`, and the premises in `given` for both points."""
    primed: dict[Term, Term] = {}
    for variable in variables:
        symbol = get_base_symbol(variable)
        copy = _copy_symbol(symbol, [*context, *primed.values()], "'")
        primed[symbol] = copy if variable is symbol else _replace_one_entry(variable, copy)
    return primed, tuple(dict.fromkeys((*given, *(substitute(premise, primed) for premise in given))))


def _replace_one_entry(variable: Term, copy: Term) -> Term:
    """Return the family or matrix in which only the member or entry `variable` comes from `copy`."""
    base, *index_values = variable.args
    if base.op != Op.SYMBOL or base.declaration.simplex or (variable.op == Op.ENTRY and base.declaration.facts):
        raise ClaimError(f"`{variable}` cannot vary by itself. Name the whole of `{base}` as the variable.")
    indices: list[Term] = []
    for _ in index_values:
        indices.append(make_fresh_variable(_INDEX, variable, *indices))
    is_selected = build.conjunction(index.eq(at) for index, at in zip(indices, index_values, strict=True))
    body = make_term(
        Op.PIECEWISE,
        (make_term(variable.op, (copy, *indices)), is_selected, make_term(variable.op, (base, *indices)), TRUE),
    )
    return (
        make_term(Op.RULE, (body, *indices))
        if variable.op == Op.MEMBER
        else make_term(Op.TABULATE, (body, *indices, *get_dimensions(base)))
    )


def _may_vanish(*sides: Term) -> bool:
    """Whether a side may be zero throughout a region, as x + |x| is. An exponential never is."""
    return may_be_flat(*(transform_term(side, lambda node: ONE if node.function == "exp" else node) for side in sides))


def _reduce_proportional(
    lhs: Term, rhs: Term, variables: Sequence[Term], given: tuple[Term, ...]
) -> Iterator[Obligation]:
    primed, both_premises = _make_second_point(variables, [lhs, rhs, *given], given)
    other_lhs, other_rhs = substitute(lhs, primed), substitute(rhs, primed)
    if lhs.shape is None and not _may_vanish(lhs, rhs):
        note = "these are the ratio of the two sides at two points, the second marked by primes"
        yield Obligation(_build_claim(divide(lhs, rhs).eq(divide(other_lhs, other_rhs)), both_premises), note)
    else:
        # A ratio would be blind to the points at which one side alone is zero.
        columns = [side if side.shape is None or is_one(get_dimensions(side)[1]) else make_term(Op.VEC, (side,))
                   for side in (lhs, rhs, other_lhs, other_rhs)]  # fmt: skip
        rows = [side if side.shape is None else side.T for side in columns[2:]]
        note = "these are each side times the other side at a second point, marked by primes"
        yield Obligation(_build_claim(mul(columns[0], rows[1]).eq(mul(columns[1], rows[0])), both_premises), note)
    for side in (lhs, rhs):
        yield Obligation(
            _build_claim(side.eq(build.zeros_like(side)), given), "one side is zero throughout", must_fail=True
        )


def _reduce_posterior(joint: Term, named: Term, variable: Term, given: tuple[Term, ...]) -> Iterator[Obligation]:
    """`named` is a density with the interior of its support as its one case. `variable` must range over all of it."""
    density, support = named.args
    first, *rest = _reduce_proportional(joint, density, [variable], given)
    # The reciprocals have the supports as their domains, whether a density is 0 or undefined outside its own.
    checks = _compare_domains(divide(ONE, joint), divide(ONE, density), given)
    yield from (replace(first, domain_checks=checks), *rest)
    symbol = get_base_symbol(variable)
    bounds = _flatten_premises([support])
    is_scalar = variable.shape is None and not (variable is symbol and symbol.declaration.axes)
    for bound in () if is_scalar else bounds:  # the density of a scalar has no value outside its support
        note = f"the named distribution has no mass where {bound} fails, so its support is not the posterior's"
        yield from (Obligation(part.claim, note) for part in _reduce_statement(bound, given))
    # Only a discrete support includes its ends.
    is_discrete = any(parse_schema(bound).condition.op == Op.GE for bound in bounds)
    facts = tuple(fact for fact in symbol.declaration.facts if fact == "integer" and is_discrete)
    unrestricted = {symbol: make_term(Op.SYMBOL, (), replace(symbol.declaration, facts=facts, bounds=None, simplex=0))}
    constraints = [premise for premise in given if symbol in premise.free_symbols]
    inside = (*(premise for premise in given if premise not in constraints), *bounds)
    declared = (
        _get_declared_conditions(variable)
        if variable is symbol and not symbol.declaration.axes
        else generate_declared_conditions(variable)
    )
    for condition in (*declared, *(premise for premise in constraints if premise.op != Op.EQ)):
        if (is_discrete or condition.op != Op.NE) and condition not in inside:
            premises = tuple(substitute(premise, unrestricted) for premise in inside)
            note = f"the named distribution has mass where {condition} fails, so its support is not the posterior's"
            for part in _reduce_statement(substitute(condition, unrestricted), premises):
                yield Obligation(part.claim, note)


def _reduce_same_optimum(statement: Term, given: tuple[Term, ...]) -> Obligation:
    """Two objectives have the same optimisers if one is an increasing function of the other."""
    first, second, variables = statement.args
    if statement.senses[0] != statement.senses[1]:
        second = build.negate(second)
    primed, both_premises = _make_second_point(variables.args, [statement, *given], given)

    def get_change(objective: Term) -> Term:
        return subtract(objective, substitute(objective, primed))

    equivalences = [get_change(first).eq(get_change(second))]
    ordered = make_term(Op.GT, (divide(get_change(first), get_change(second)), ZERO))
    flat = make_term(Op.EQ, (build.call("sign", get_change(first)), build.call("sign", get_change(second))))
    # The logarithm of a positive objective: exp is defined everywhere, so no part of the domain is lost.
    equivalences += [a.eq(build.call("exp", b)) for a, b in ((first, second), (second, first))]
    claims = [
        _build_claim(option, both_premises) for option in (*equivalences, flat if may_be_flat(statement) else ordered)
    ]
    note = "the objectives do not rank all points alike; name the optimiser with `solution=` to compare them there"
    return Obligation(claims[0], note, sufficient=True, alternatives=tuple(claims[1:]))


def _reduce_witness(
    condition: Term, values: dict[Term, Term], given: tuple[Term, ...], exists: bool
) -> Iterator[Obligation]:
    """Yield the obligations for `condition` at `values`. With `exists`, the values must also meet their
    declarations.
    """
    symbol_values = {
        v: build.zeros_like(v) if value is ZERO else value for v, value in values.items() if v.op == Op.SYMBOL
    }
    constraints = [premise for premise in given if exists and not premise.free_symbols.isdisjoint(symbol_values)]
    rest = tuple(substitute(premise, symbol_values) for premise in given if premise not in constraints)
    rest += tuple(variable.eq(value) for variable, value in values.items() if variable not in symbol_values)
    description = "the condition has no value at the given values on a whole region"
    first, *others = (
        _require_values(part, description) for part in _reduce_statement(substitute(condition, symbol_values), rest)
    )
    premises = tuple(premise for premise in given if premise.free_symbols.isdisjoint(map(get_base_symbol, values)))
    checks = [
        DomainCheck(_get_first_member(value), premises, f"the value of {variable} is undefined", isolated=exists)
        for variable, value in values.items()
    ]
    checks += [replace(check, isolated=exists) for check in first.domain_checks]
    yield from (replace(first, domain_checks=tuple(checks)), *others)
    for requirement in (
        *constraints,
        *(fact for symbol in symbol_values if exists for fact in _get_declared_conditions(symbol)),
    ):
        for part in _reduce_statement(substitute(requirement, symbol_values), rest):
            yield replace(part, note=f"the value does not meet {requirement}")


def _get_declared_conditions(symbol: Term) -> Iterator[Term]:
    declared = symbol.declaration
    if declared.axes or declared.arity:
        return
    for fact in declared.facts:
        if symbol.shape is not None:
            yield lower_formulas(
                [
                    make_term(IMPLIED_SIGN_COMPARISONS[fact], (symbol, ZERO))
                    if fact in IMPLIED_SIGN_COMPARISONS
                    else make_term(Op.FACT, (symbol,), fact)
                ]
            )[0]
        elif fact in IMPLIED_SIGN_COMPARISONS:
            yield make_term(IMPLIED_SIGN_COMPARISONS[fact], (symbol, ZERO))
        else:
            yield build.call("mod", symbol, ONE if fact == "integer" else build.TWO).eq(int(fact == "odd"))
    if "unit" in declared.facts and symbol.shape is None:
        yield symbol < ONE
    if declared.bounds and symbol.shape is None:
        yield from (symbol >= declared.bounds[0], symbol <= declared.bounds[1])
