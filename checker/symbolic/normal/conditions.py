"""Indicators, piecewise terms, signs, maxima and minima: evaluated where the context decides them, and otherwise
atoms.
"""

from itertools import combinations

from checker.ir import build
from checker.ir.build import OO, TRUE, ZERO
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Declaration, Term, make_term
from checker.ir.traversal import walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import absolute_values, binders, conversion, factoring, forms, sums
from checker.symbolic.signs import definedness

_MAX_BITS = 6


def convert_indicator(condition: Term, ctx: Context) -> forms.NormalForm:
    """Return the indicator of `condition` as a polynomial in the atoms [P = 0] and [P > 0], where P is primitive."""
    op, args = condition.op, condition.args
    if op == Op.CONSTANT:
        return forms.from_constant(int(condition is TRUE))
    if op == Op.AND:
        return forms.multiply_all([convert_indicator(arg, ctx) for arg in args], ctx)
    if op == Op.NOT and args[0].op not in build.COMPARISONS:
        return forms.subtract(forms.from_constant(1), convert_indicator(args[0], ctx))
    if op in (Op.NOT, Op.OR, Op.NE, Op.LE, Op.GE):
        return forms.subtract(forms.from_constant(1), convert_indicator(negate_condition(condition), ctx))
    decided = signs.decide_condition(condition, ctx)
    if decided is not None:
        return forms.from_constant(int(decided))
    if op not in (Op.EQ, Op.LT, Op.GT) or args[0].shape is not None:
        return forms.from_atom(make_term(Op.INDICATOR, (condition,)))
    difference = conversion.to_form(build.subtract(*(args[::-1] if op == Op.LT else args)), ctx)
    return _convert_comparison(op == Op.EQ, factoring.cancel_form(difference, ctx), ctx)


def _convert_comparison(is_equation: bool, difference: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    if len(difference) > 1 or difference and forms.get_constant(difference) is None:
        coefficient, powers = factoring.factor_form(difference, ctx)
        signed = {atom: k for atom, k in powers.items() if not absolute_values.is_positive(atom, ctx)}
        if len(signed) < len(powers):
            difference = forms.from_powers(coefficient, signed, ctx)
    number = forms.get_constant(difference)
    if number is not None:
        return forms.from_constant(int(number == 0 if is_equation else number > 0))
    atom, *others = forms.get_atoms(difference)
    if not others and forms.is_binary(atom) and set(difference) <= {forms.UNIT, frozenset({(atom, 1)})}:
        ends = (difference.get(forms.UNIT, 0), sum(difference.values()))
        at_zero, at_one = (int(end == 0 if is_equation else end > 0) for end in ends)
        return forms.add_constant(forms.scale_form(forms.from_atom(atom), at_one - at_zero), at_zero)
    scale, primitive = factoring.split_primitive(difference)
    polynomial = forms.to_term(primitive)
    zero = _decide_indicator(polynomial.eq(ZERO), ctx)
    if is_equation:
        return zero
    if signs.is_nonnegative(polynomial, ctx):
        above = forms.subtract(forms.from_constant(1), zero)
    else:
        above = _decide_indicator(polynomial > ZERO, ctx)
    return above if scale > 0 else forms.subtract(forms.from_constant(1), forms.add(above, zero))


def _decide_indicator(condition: Term, ctx: Context) -> forms.NormalForm:
    decided = signs.decide_condition(condition, ctx)
    return (
        conversion.rewrite_atom(make_term(Op.INDICATOR, (condition,)), ctx)
        if decided is None
        else forms.from_constant(int(decided))
    )


def get_nonzero_value(atom: Term, ctx: Context) -> forms.Rational | None:
    """Return the nonzero value of an `atom` that takes only it and 0: a bit, or a polynomial in a few bits."""
    if atom.op != Op.ADD:
        return 1 if forms.is_binary(atom) else None
    form = conversion.to_form(atom, ctx)
    bits = forms.get_atoms(form)
    if len(bits) > _MAX_BITS or not all(map(forms.is_binary, bits)):
        return None
    values = set()
    for on in (set(chosen) for size in range(len(bits) + 1) for chosen in combinations(bits, size)):
        # P = 0 and P > 0 exclude each other.
        compared = [bit.args[0].args for bit in on if bit.op == Op.INDICATOR and bit.args[0].op in (Op.EQ, Op.GT)]
        if len(set(compared)) == len(compared):
            values.add(sum(c for monomial, c in form.items() if all(bit in on for bit, _ in monomial)))
    return sum(values) if len(values) == 2 and 0 in values else None


def convert_masked_product(node: Term, ctx: Context) -> Term | None:
    """Return the product `node` as a piecewise term, if its indicators could cancel a divisor that is zero where
    they are 0.
    """
    gates = definedness.get_gates(node)
    kinds = _collect_bits(*(atom for gate in gates for atom in forms.get_atoms(conversion.to_form(gate, ctx))))
    others = [arg for arg in node.args if arg not in gates] if kinds else []
    divisors = (
        atom.args[0] if atom.op == Op.POW else atom
        for arg in others
        if _collect_bits(arg)
        for monomial in conversion.to_form(arg, ctx)
        for atom, k in monomial
        if k < 0 or atom.op == Op.POW
    )
    if not any(kinds & _collect_bits(divisor) and not signs.is_nonzero(divisor, ctx) for divisor in divisors):
        return None
    return make_term(Op.PIECEWISE, (build.mul(*others), build.conjunction(gate.args[0] for gate in gates), ZERO, TRUE))


def _collect_bits(*roots: Term) -> set[Declaration | None]:
    """Return the declarations of the bits in `roots`, with None for any indicator."""
    return {forms.get_declaration(part) for part in walk_terms(*roots) if forms.is_binary(part)}


def convert_piecewise(node: Term, ctx: Context) -> forms.NormalForm:
    """Branches that are defined everywhere are weighted by indicators. Otherwise `node` stays an atom until a case
    split.
    """
    branches: list[tuple[Term, Term, forms.NormalForm]] = []
    for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
        weight = convert_indicator(condition, ctx)
        if weight:
            branches.append((value, TRUE if forms.get_constant(weight) == 1 else condition, weight))
        if forms.get_constant(weight) == 1:
            break
    if not branches:
        raise forms.UndefinedError
    if len(branches) == 1 or all(definedness.is_total(value, ctx) for value, _, _ in branches):
        # Where no condition holds the term is undefined, so the last branch may as well extend there.
        total = conversion.to_form(branches[-1][0], ctx)
        for value, _, weight in reversed(branches[:-1]):
            total = forms.add(total, forms.multiply(weight, forms.subtract(conversion.to_form(value, ctx), total), ctx))
        return total
    return conversion.rewrite_atom(
        make_term(Op.PIECEWISE, tuple(part for branch in branches for part in branch[:2])), ctx
    )


def convert_sign(argument: Term, ctx: Context) -> forms.NormalForm:
    return forms.subtract(convert_indicator(argument > ZERO, ctx), convert_indicator(argument < ZERO, ctx))


def convert_max(arguments: tuple[Term, ...], ctx: Context, direction: int = 1) -> forms.NormalForm:
    """Return the maximum (for `direction` -1, the minimum) of `arguments`, without those that are provably
    dominated.
    """
    name, dominates = ("max", Op.GE) if direction > 0 else ("min", Op.LE)
    flat = [part for a in arguments for part in (a.args if a.op == Op.CALL and a.function == name else (a,))]
    kept: list[Term] = []
    for candidate in flat:
        if candidate is not (build.MINUS_OO if direction > 0 else OO) and not any(
            _prove_comparison(make_term(dominates, (other, candidate)), ctx) for other in kept
        ):
            kept = [other for other in kept if not _prove_comparison(make_term(dominates, (candidate, other)), ctx)] + [
                candidate
            ]
    if len(kept) == 1:
        return conversion.to_form(kept[0], ctx)
    if not kept or OO in kept or build.MINUS_OO in kept:
        raise forms.UndefinedError
    candidates = sorted(
        {conversion.canonicalize(candidate, ctx) for candidate in kept}, key=lambda node: node.stable_hash
    )
    return conversion.rewrite_atom(build.call(name, *candidates), ctx)


def _prove_comparison(comparison: Term, ctx: Context) -> bool:
    ctx.consume_steps(15)
    if signs.decide_condition(comparison, ctx):
        return True
    offset = binders.get_offset(comparison.args[0], comparison.args[1], ctx)
    return offset is not None and (offset >= 0 if comparison.op == Op.GE else offset <= 0)


def convert_extremum(node: Term, ctx: Context) -> forms.NormalForm:
    """Convert a maximum or minimum over a range. A constant term and a constant factor of known sign move outside."""
    binder, body = binders.open_binder(node, ctx)
    terms = sums.unroll_binder(binder, body, ctx)
    if terms is not None:
        return convert_max(tuple(terms), ctx, 1 if node.op == Op.LARGEST else -1)
    body_form = conversion.to_form(body, binder.enter(ctx))
    varying = {m: c for m, c in body_form.items() if forms.split_monomial(m, binder.variable)[0]}
    if not varying:
        return body_form
    common = factoring.split_content(varying)[0]
    outside = {
        a: k
        for a, k in common.powers.items()
        if binder.variable not in a.free_symbols and absolute_values.is_positive(a, ctx)
    }
    scale = factoring.Factors(common.coefficient, outside)
    body = forms.to_term(forms.multiply(varying, scale.raise_to(-1).expand(ctx), binder.enter(ctx)))
    op = Op.LARGEST if (node.op == Op.LARGEST) == (common.coefficient > 0) else Op.SMALLEST
    atom = sums.build_atom(binder._replace(op=op), body, ctx)
    return forms.add(forms.subtract(body_form, varying), forms.multiply(scale.expand(ctx), atom, ctx))
