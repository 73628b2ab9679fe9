"""Sums, integrals and expectations of matrices.

Factors that are free of the variable move out, and the rest becomes a letter. A scalar factor such as x[n]'w that
contains the variable is first inserted into the word: the sum of x[n] (x[n]'w) is the sum of x[n] x[n]', times w.
The sum of e[n] e[n]' over the unit vectors is the identity, which turns sums over rows and entries into products.
"""

from dataclasses import replace
from fractions import Fraction

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, ZERO, E, add, mul, number, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, normalize_size
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, substitute
from checker.symbolic import normal, signs
from checker.symbolic.matrices import elementwise, power_series, traces
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import make_index, transpose, unit_vector
from checker.symbolic.matrices.words import Polynomial
from checker.symbolic.normal import evaluators
lazy from checker.symbolic.matrices.ring import Ring

LINEAR = (Op.SUM, Op.INTEGRAL, Op.EXPECT)
_MAX_UNROLLED_TERMS = 12

type Factors = list[tuple[Term, Term]]
type FactorList = list[Term]


def convert_binder(ring: Ring, node: Term) -> Polynomial:
    node = _canonicalize_binder(node)
    if node in ring.names:
        return ring.from_word(ring.names[node])
    if node.shape is not None and (simpler := _expand_binder(ring, node)) is not None:
        return ring.convert(simpler)
    inner = ring.enter_binder(node)
    body = inner.convert(node.args[0])
    inner.process_equations()
    parts = [
        _convert_monomial(ring, inner, node, word, scale, factors)
        for word, coefficient in inner.reduce(body).terms.items()
        for scale, factors in normal.expand_monomials(to_term(coefficient), inner.ctx)
    ]
    return ring.add(Polynomial(*get_dimensions(node), {}), *parts)


def _canonicalize_binder(node: Term) -> Term:
    """Rename the variable of `node`, so that its name depends only on the free symbols."""
    body, variable, *rest = node.args
    if node.op == Op.SUM:
        canonical, rest = make_index(node), [end if end.op == Op.CONSTANT else normalize_size(end) for end in rest]
        if rest[0] is ZERO and rest[1].op != Op.CONSTANT:
            # Rows count from 1, so a sum from 0 to N - 1 over them must, too.
            body = substitute(body, {variable: subtract(canonical, ONE)})
            return replace_args(node, (body, canonical, ONE, normalize_size(add(rest[1], ONE))))
    else:
        canonical = make_fresh_variable(
            make_term(Op.SYMBOL, (), replace(variable.declaration, name="t", level=0)), node
        )
    return replace_args(
        node, (body if canonical is variable else substitute(body, {variable: canonical}), canonical, *rest)
    )


def _expand_binder(ring: Ring, node: Term) -> Term | None:
    """Return the closed form of an integral or an expectation, a short sum unrolled, or a sum to N + 1 as one to N
    plus a term.
    """
    body, variable, *ends = node.args
    if node.op != Op.SUM:
        closed_form = evaluators.evaluate_node(node, ring.ctx)
        return None if closed_form is None or closed_form.op == node.op else closed_form
    low, high = ends
    length = normalize_size(subtract(high, low))
    if length.op == Op.NUMBER and 0 <= length.value < _MAX_UNROLLED_TERMS:
        return add(
            *(substitute(body, {variable: normalize_size(add(low, number(k)))}) for k in range(int(length.value) + 1))
        )
    offset = next((part.value for part in high.args if part.op == Op.NUMBER), 0) if high.op == Op.ADD else 0
    is_full_axis = any(size is high for size in get_dimensions(node))
    if 0 < offset < _MAX_UNROLLED_TERMS and not is_full_axis and signs.is_nonnegative(length, ring.ctx):
        return add(replace_args(node, (body, variable, low, subtract(high, ONE))), substitute(body, {variable: high}))
    return None


def _multiply_powers(factors: Factors) -> Term:
    return mul(*(build.call("exp", power) if base is E else build.power(base, power) for base, power in factors))


def _convert_monomial(ring: Ring, inner: Ring, node: Term, word: str, scale: Fraction, factors: Factors) -> Polynomial:
    variable = node.args[1]
    dependent = [(base, power) for base, power in factors if variable in base.free_symbols | power.free_symbols]
    constant_factor = _multiply_powers([factor for factor in factors if factor not in dependent])
    letters = [inner.letters[name].term for name in word]
    size = get_dimensions(node)[0]
    if (result := _eliminate_delta(ring, node, dependent, inner.word_to_term(word, size))) is None:
        if any(variable in letter.free_symbols for letter in letters):
            letters, dependent = _insert_inner_product(variable, letters, inner.find_rank_one_cut(word), dependent)
            result = _extract_constant_factors(ring, node, letters, _multiply_powers(dependent))
        else:
            result = ring.multiply(
                _convert_scalar_binder(ring, node, dependent), ring.convert(inner.word_to_term(word, size))
            )
    return ring.scale(ring.field.normalize(mul(number(scale), constant_factor)), result)


def _eliminate_delta(ring: Ring, node: Term, dependent: Factors, matrix: Term) -> Polynomial | None:
    """A delta selects one term. The sum of the delta alone is 1 if that term is in the range, and otherwise 0."""
    variable = node.args[1]
    for base, power in dependent if node.op == Op.SUM and variable in matrix.free_symbols else ():
        if base.op == Op.INDICATOR and base.args[0].op == Op.EQ and base.args[0].args[0].shape is None:
            coefficients = normal.get_coefficients(
                subtract(*base.args[0].args), variable, ring.ctx.without_assumptions()
            )
            if coefficients is not None and len(coefficients) == 2 and coefficients[1] in (ONE, build.MINUS_ONE):
                rest = mul(_multiply_powers([factor for factor in dependent if factor != (base, power)]), matrix)
                point = normal.simplify(mul(build.MINUS_ONE, *coefficients), ring.ctx)
                return ring.convert(
                    mul(replace_args(node, (base, *node.args[1:])), substitute(rest, {variable: point}))
                )
    return None


def _transpose_factors(factor_list: FactorList) -> FactorList:
    return [transpose(letter) for letter in reversed(factor_list)]


def _find_inner_products(variable: Term, dependent: Factors, expected_count: int) -> list[tuple[Term, FactorList]]:
    """Return the factors that are a row that depends on `variable` times a constant column, if there are exactly
    `expected_count`.

    Beside longer products, the entries of a vector count as scalar weights.
    """
    matches = []
    for base, power in dependent:
        factor_list = traces.get_cyclic_factors(base) if power in (ONE, build.TWO) else None
        if factor_list and get_dimensions(factor_list[0])[0] is ONE:
            is_dependent = [variable in letter.free_symbols for letter in factor_list]
            if is_dependent[0] != is_dependent[-1] and is_dependent in (
                sorted(is_dependent),
                sorted(is_dependent, reverse=True),
            ):
                matches += [(base, factor_list if is_dependent[0] else _transpose_factors(factor_list))] * int(
                    power.value
                )
    if len(matches) > expected_count:
        matches = [(base, factor_list) for base, factor_list in matches if base.op != Op.ENTRY or len(factor_list) > 2]
    return matches if len(matches) == expected_count else []


def _remove_factors(dependent: Factors, selected: list[tuple[Term, FactorList]]) -> Factors:
    return [(base, power) for base, power in dependent if not any(base is other for other, _ in selected)]


def _insert_inner_product(
    variable: Term, letters: FactorList, position: int | None, dependent: Factors
) -> tuple[FactorList, Factors]:
    if position is None:
        return letters, dependent
    left, right = (
        any(variable in letter.free_symbols for letter in half) for half in (letters[:position], letters[position:])
    )
    if left == right or not (matches := _find_inner_products(variable, dependent, 1)):
        return letters, dependent
    factor_list = matches[0][1] if left else _transpose_factors(matches[0][1])
    return [*letters[:position], *factor_list, *letters[position:]], _remove_factors(dependent, matches)


def _convert_scalar_binder(ring: Ring, node: Term, dependent: Factors) -> Polynomial:
    """Convert a binder over a scalar. Where rules may apply across it, it becomes the trace of a matrix binder."""
    variable = node.args[1]
    cycle: FactorList = []
    if ring.uses_completion or node.shape is not None:
        single = [
            (base, factor_list)
            for base, power in dependent
            if power is ONE and (factor_list := traces.get_cyclic_factors(base))
        ]
        if selected := _find_inner_products(variable, dependent, 2):
            cycle = _transpose_factors(selected[0][1]) + selected[1][1]
        elif len(single) == 1:
            selected, cycle = single, single[0][1]
    is_constant = [variable not in letter.free_symbols for letter in cycle]
    starts = [position for position in range(len(cycle)) if is_constant[position] and not is_constant[position - 1]]
    if len(starts) != 1:
        return Polynomial(
            ONE, ONE, ring.collect_terms([("", replace_args(node, (_multiply_powers(dependent), *node.args[1:])))])
        )
    matrix = _extract_constant_factors(
        ring, node, cycle[starts[0] :] + cycle[: starts[0]], _multiply_powers(_remove_factors(dependent, selected))
    )
    return Polynomial(ONE, ONE, ring.collect_terms([("", traces.compute_trace(ring, matrix))]))


def _extract_constant_factors(ring: Ring, node: Term, letters: FactorList, weight: Term) -> Polynomial:
    positions = [position for position, letter in enumerate(letters) if node.args[1] in letter.free_symbols]
    start, end = positions[0], positions[-1] + 1
    exchanged = _exchange_sums(node, letters[start:end], weight)
    core = (
        _convert_irreducible_binder(ring, node, mul(*letters[start:end]), weight)
        if exchanged is None
        else ring.convert(exchanged)
    )
    return ring.multiply(*map(ring.convert, letters[:start]), core, *map(ring.convert, letters[end:]))


def _exchange_sums(node: Term, letters: FactorList, weight: Term) -> Term | None:
    """Nest finite sums over independent ranges in the canonical order of their ranges."""
    variable = node.args[1]
    for position, letter in enumerate(letters):
        if node.op == letter.op == Op.SUM and variable in letter.free_symbols:
            outer, inner = node.args[2:], letter.args[2:]
            are_independent = all(
                variable not in end.free_symbols and end.op != Op.CONSTANT for end in (*outer, *inner)
            )
            if (
                are_independent
                and MINUS_OO not in (*outer, *inner)
                and [e.stable_hash for e in inner] < [e.stable_hash for e in outer]
            ):
                other = make_index(variable, node, weight, *letters)
                inner_body = substitute(letter.args[0], {letter.args[1]: other})
                body = replace_args(
                    node, (mul(weight, *letters[:position], inner_body, *letters[position + 1 :]), *node.args[1:])
                )
                return replace_args(letter, (body, other, *inner))
    return None


def _convert_irreducible_binder(ring: Ring, node: Term, matrix: Term, weight: Term) -> Polynomial:
    """Convert the binder over `weight` times `matrix`, whose first and last letters contain the variable."""
    variable, *ends = node.args[1:]
    binder = replace_args(node, (mul(weight, matrix), variable, *ends))
    if binder.shape is None:
        return Polynomial(ONE, ONE, ring.collect_terms([("", binder)]))
    if _canonicalize_binder(binder) is not binder:
        return ring.convert(binder)
    closed_form = None
    if node.op == Op.SUM and ends[1] is build.OO:
        closed_form = power_series.evaluate_power_series(weight, matrix, variable, ends[0], ring.ctx)
    elif node.op == Op.INTEGRAL and variable.shape is None:
        closed_form = power_series.integrate_exponential(weight, matrix, variable, ends, ring.ctx)
    if closed_form is not None:
        return ring.convert(closed_form)
    for size in get_dimensions(matrix) if node.op == Op.SUM else ():
        e = unit_vector(size, variable)
        if size is not ONE and ends == [ONE, size] and matrix in (e, transpose(e), mul(e, transpose(e))):
            if weight is ONE:
                vector = elementwise.make_ones(ring, size)
            elif matrix is e:
                vector = ring.make_letter(elementwise.tabulate_column(weight, variable, size))
            else:
                vector = ring.convert(replace_args(node, (mul(weight, e), variable, *ends)))
            if matrix.op == Op.MATMUL:
                return ring.convert(make_term(Op.DIAG, (ring.to_term(vector),)))
            return vector if matrix is e else ring.transpose(vector)
    if node.op == Op.SUM and _occurs_only_in_powers(variable, matrix) and ends[1].op != Op.CONSTANT:
        # A sum of powers may be written in either order.
        reversed_body = substitute(binder.args[0], {variable: subtract(add(*ends), variable)})
        other = replace_args(binder, (ring.enter_binder(binder).simplify(reversed_body), variable, *ends))
        binder = min(binder, other, key=lambda option: (option.node_count, option.stable_hash))
    return ring.make_letter(binder)


def _occurs_only_in_powers(variable: Term, matrix: Term) -> bool:
    dependent = [letter for letter in matrix.args if variable in letter.free_symbols] if matrix.op == Op.MATMUL else []
    return len(dependent) > 1 and all(letter.op == Op.POW for letter in dependent)
