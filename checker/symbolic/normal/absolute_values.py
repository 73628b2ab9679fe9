"""The signs of atoms, and absolute values."""

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import conversion, factoring, forms
from checker.symbolic.normal.forms import NormalForm, UndefinedError
from checker.symbolic.signs.definedness import is_structurally_positive

_DIRECTION = {Op.GT: 1, Op.GE: 1, Op.LT: -1, Op.LE: -1}
_ATOM_SIGNS: MemoKey[Term, int] = MemoKey()
_IS_FACTORING_CONDITION: MemoKey[None, bool] = MemoKey()
_COMPARISONS_BY_SYMBOL: MemoKey[Term, list[Term]] = MemoKey()
_IMPLIED_SIGNS: MemoKey[Term, dict[Term, tuple[int, bool]]] = MemoKey()


def get_atom_sign(atom: Term, ctx: Context) -> int:
    """Return 1 if `atom` is provably nonnegative, -1 if it is provably nonpositive, and otherwise 0."""
    if atom.op == Op.NUMBER:
        return 1 if atom.value > 0 else -1
    if atom.op == Op.INDICATOR or (atom.op == Op.CALL and atom.function == "abs") or is_structurally_positive(atom):
        return 1
    if atom.op == Op.POW:  # x**(k/2) is kept as a root of x**k, so an even k says nothing of its sign
        return max(get_atom_sign(atom.args[0], ctx), 0)
    ctx = ctx.find_outermost_scope(atom)
    cache = ctx.get_memo(_ATOM_SIGNS)
    if atom not in cache:
        cache[atom] = 0
        values = signs.infer_interval(atom, ctx)
        cache[atom] = 1 if values.low >= 0 else -1 if values.high <= 0 else _find_premise_sign(atom, ctx)[0]
    return cache[atom]


def is_positive(atom: Term, ctx: Context) -> bool:
    if atom.op == Op.NUMBER:
        return bool(atom.value > 0)
    ctx = ctx.find_outermost_scope(atom)
    return (
        is_structurally_positive(atom)
        or get_atom_sign(atom, ctx) > 0
        and (signs.is_positive(atom, ctx) or _find_premise_sign(atom, ctx) == (1, True))
    )


def negate_atom(atom: Term, ctx: Context) -> Term:
    if atom.op == Op.ADD:
        return forms.to_term(forms.scale_form(conversion.to_form(atom, ctx), -1))
    return build.negate(atom)


def _find_premise_sign(atom: Term, ctx: Context) -> tuple[int, bool]:
    """Return the sign that a factored condition implies for `atom`, and whether it is strict.

    This recovers signs that expansion has hidden, such as that of a sum of squares under a root.
    """
    # Factoring a condition queries signs in turn; those queries must not recurse into the conditions.
    if ctx.get_memo(_IS_FACTORING_CONDITION):
        return 0, False
    best_sign = (0, False)
    for condition in _index_comparisons(ctx).get(min(atom.free_symbols, key=hash, default=atom), ()):
        if atom.free_symbols <= condition.free_symbols:
            table = _get_implied_signs(condition, ctx.find_outermost_scope(condition))
            best_sign = max(best_sign, table.get(atom, best_sign), key=lambda pair: (abs(pair[0]), pair[1]))
    return best_sign


def _index_comparisons(ctx: Context) -> dict[Term, list[Term]]:
    """Map each symbol to the inequalities in `ctx` that contain it and state more than its sign."""
    cache = ctx.get_memo(_COMPARISONS_BY_SYMBOL)
    for condition in () if cache else ctx.conditions:
        for symbol in condition.free_symbols if condition.op in _DIRECTION and condition.node_count > 3 else ():
            cache.setdefault(symbol, []).append(condition)
    return cache


def _get_implied_signs(condition: Term, ctx: Context) -> dict[Term, tuple[int, bool]]:
    cache = ctx.get_memo(_IMPLIED_SIGNS)
    if condition not in cache:
        cache[condition] = {}
        factoring_ctx = ctx.with_assumptions()
        factoring_ctx.get_memo(_IS_FACTORING_CONDITION)[None] = True
        with ctx.limit_steps(2000):
            try:
                cache[condition] = _infer_factor_sign(condition, factoring_ctx)
            except UndefinedError:
                return {}
    return cache[condition]


def _infer_factor_sign(condition: Term, ctx: Context) -> dict[Term, tuple[int, bool]]:
    coefficient, powers = conversion.to_factors(build.subtract(*condition.args), ctx)
    strict = condition.op in (Op.GT, Op.LT)
    # Where a product is only known not to be negative, one zero factor leaves the others unconstrained.
    unsigned = [atom for atom in powers if not (get_atom_sign(atom, ctx) > 0 if strict else is_positive(atom, ctx))]
    if not coefficient or len(unsigned) != 1 or powers[unsigned[0]] % 2 != 1 or unsigned[0].op == Op.POW:
        return {}
    sign = _DIRECTION[condition.op] * (1 if coefficient > 0 else -1)
    return {unsigned[0]: (sign, strict), negate_atom(unsigned[0], ctx): (-sign, strict)}


def orient_polynomial(polynomial: NormalForm, ctx: Context) -> factoring.Factors:
    """Return the irreducible `polynomial` as a multiple of an atom, which is negated if that makes it provably
    nonnegative.
    """
    scale, primitive = factoring.split_primitive(polynomial)
    atom = forms.to_term(primitive)
    conversion.cache_form(atom, primitive, ctx)
    if get_atom_sign(atom, ctx) < 0:
        scale, primitive = -scale, forms.scale_form(primitive, -1)
        atom = forms.to_term(primitive)
        conversion.cache_form(atom, primitive, ctx)
    return factoring.Factors(scale, {atom: 1})


def get_magnitude(atom: Term, ctx: Context) -> Term:
    """Return the atom that equals the absolute value of `atom`."""
    sign = get_atom_sign(atom, ctx)
    return atom if sign > 0 else negate_atom(atom, ctx) if sign < 0 else build.call("abs", atom)
