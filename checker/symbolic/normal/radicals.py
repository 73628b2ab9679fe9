"""Square roots: conjugate polynomials, and squaring both sides."""

from itertools import combinations

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import replace_subterms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import conversion, forms, zero
from checker.symbolic.signs import definedness

_MAX_BASES = 8


def _get_radicands(form: forms.NormalForm) -> list[Term]:
    radicands = {atom for monomial in form for atom, k in monomial if k.denominator == 2 and atom.function != "exp"}
    return sorted(radicands, key=lambda atom: atom.stable_hash)


def rewrite_conjugates(root: Term, ctx: Context) -> Term | None:
    """Under logarithms and powers, rewrite u + sqrt(v) as (u**2 - v) / (u - sqrt(v)) if that conjugate occurs too."""
    bases: dict[Term, bool] = {}  # whether it is the argument of a logarithm, and so not zero
    for node in definedness.collect_evaluated_subterms(root):
        if node.op == Op.POW or node.function == "log":
            base = (
                node.args[0].args[-1] if node.args[0].function == "abs" or node.args[0].op == Op.MUL else node.args[0]
            )
            if base.op == Op.ADD and base.shape is None and _get_radicands(conversion.to_form(base, ctx)):
                bases[base] = bases.get(base, False) or node.function == "log"
    for first, second in combinations(list(bases)[:_MAX_BASES], 2):
        norm = conversion.to_form(build.mul(first, second), ctx)
        for kept, old in ((first, second), (second, first)):
            if not _get_radicands(norm) and (bases[kept] or signs.is_nonzero(kept, ctx)):
                return replace_subterms(root, {old: build.divide(forms.to_term(norm), kept)})
    return None


def is_zero_by_squaring(form: forms.NormalForm, ctx: Context, depth: int) -> bool:
    """u + v is zero if u and v have opposite signs and equal squares. Here u contains the outermost root of `form`."""
    radicand = max(_get_radicands(form), key=lambda atom: atom.depth, default=None)
    if radicand is None or radicand.op != Op.ADD or len(form) > 12:
        return False
    rooted = {monomial: c for monomial, c in form.items() if dict(monomial).get(radicand, 0).denominator == 2}
    u, v = forms.to_term(rooted), forms.to_term(forms.subtract(form, rooted))
    opposed = any(
        signs.is_nonnegative(a, ctx) and signs.is_nonnegative(build.negate(b), ctx) for a, b in ((u, v), (v, u))
    )
    if not opposed or not zero.is_zero(build.subtract(build.mul(u, u), build.mul(v, v)), ctx, depth + 10):
        return False
    ctx.record_step("both sides are squared, as they have the same sign")
    return True
