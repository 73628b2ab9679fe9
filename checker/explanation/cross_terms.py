"""Splits a sum or an expectation of squares about a mean, at which the cross term vanishes."""

from checker.engine.tidying import build_product, build_sum, is_quadratic_form, negate_term, split_product
from checker.explanation.laws import Comparison, list_names
from checker.explanation.model import Law
from checker.explanation.notations import describe_definition, get_text, rewrite_subterms, walk_printed
from checker.explanation.rewrites import count_terms, get_bound_symbols, is_linear_operator, replace_body
from checker.explanation.steps import Scope, Step
from checker.ir import build
from checker.ir.build import ONE, TWO
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.language.notation import Definition

_MAX_CANDIDATES = 6


def split_cross_term(side: Term, other: Term, scope: Scope) -> list[Step]:
    """Return the steps that split a sum of squares in `side` about a mean that `side` or `other` uses."""
    shared = {get_text(node) for node in walk_printed(other)}
    for node in walk_printed(side):
        if (
            is_linear_operator(node)
            and node.op != Op.INTEGRAL
            and get_text(node) not in shared
            and (steps := _split_operator(node, other, scope))
        ):
            return [Step(_replace_operator(side, node, step.term), step.rule, step.uses) for step in steps]
    return []


def _replace_operator(side: Term, operator: Term, replacement: Term) -> Term:
    return rewrite_subterms(side, {operator: replacement}.get)


def _list_factors(body: Term) -> list[Term]:
    """Return the factors of `body` in order, with squares and quadratic forms written out."""
    product = split_product(body)
    factors = [build.number(product.coefficient)]
    for base, exponent in product.powers.items():
        if exponent is ONE and is_quadratic_form(base):
            factors += base.args
        else:
            factors += [base, base] if exponent is TWO else [build.power(base, exponent)]
    return factors + product.matrices


def _split_operator(operator: Term, other: Term, scope: Scope) -> list[Step]:
    bound, factors = get_bound_symbols(operator), _list_factors(operator.args[0])
    positions = [index for index, factor in enumerate(factors) if not bound.isdisjoint(factor.free_symbols)]
    if len(positions) != 2:
        return []
    operands = [factors[index].args[0] if factors[index].op == Op.TRANSPOSE else factors[index] for index in positions]
    splits = [split for operand in operands if (split := _find_deviation(operator, operand, other, scope))]
    if len(splits) != 2:
        return []
    (first, first_rest), (second, second_rest) = splits

    def multiply_operands(*replacements: Term) -> Term:
        replaced = list(factors)
        for index, value in zip(positions, replacements, strict=True):
            replaced[index] = value.T if factors[index].op == Op.TRANSPOSE else value
        return build_product(replaced)

    totals = [replace_body(operator, deviation) for deviation in (first, second)]
    crossed = [multiply_operands(first_rest, totals[1]), multiply_operands(totals[0], second_rest)]
    if Comparison().holds(crossed[0], crossed[1], frozenset({Law.SYMMETRY}), frozenset(list_names(*crossed))):
        crossed = [build_product([TWO, crossed[0]])]
    squares = [
        build_product([count_terms(operator), multiply_operands(first_rest, second_rest)]),
        replace_body(operator, multiply_operands(first, second)),
    ]
    names = [node for node in walk_printed(first, second) if isinstance(node.payload, Definition)]
    uses = (*(total.eq(build.zeros_like(total)) for total in totals), *(describe_definition(n)[1][0] for n in names))
    steps = [
        Step(make_term(Op.ADD, (*squares, *crossed)), "multiplying out"),
        Step(make_term(Op.ADD, tuple(squares)), "the cross term vanishes, since deviations from the mean cancel", uses),
    ]
    if first not in walk_terms(operands[0]):
        regrouped = multiply_operands(*(make_term(Op.ADD, (rest, deviation)) for deviation, rest in splits))
        steps.insert(0, Step(replace_body(operator, regrouped), "adding and subtracting the mean"))
    return steps


def _find_deviation(operator: Term, operand: Term, other: Term, scope: Scope) -> tuple[Term, Term] | None:
    """Return `operand` as a deviation that `operator` maps to 0, and a nonzero rest that is constant."""
    bound = get_bound_symbols(operator)
    candidates = [
        node
        for node in walk_terms(operand, other)
        if node.op == Op.ADD and node.shape == operand.shape and not bound.isdisjoint(node.free_symbols)
    ]
    for deviation in filter(scope.is_printable, candidates[:_MAX_CANDIDATES]):
        rest = build_sum([operand, negate_term(deviation)])
        zero = build.zeros_like(rest)
        if (
            rest is not zero
            and bound.isdisjoint(rest.free_symbols)
            and scope.prove_claim(replace_body(operator, deviation).eq(zero))
        ):
            return deviation, rest
    return None
