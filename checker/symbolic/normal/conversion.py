"""Conversion of a term to its normal form. Each operation has one rule, here or in the module of its subject."""

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO, E
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, walk_terms
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import (
    binders,
    conditions,
    equalities,
    evaluators,
    factoring,
    forms,
    functions,
    powers,
    products,
    sums,
    trigonometry,
)

_FORMS: MemoKey[Term, forms.NormalForm] = MemoKey()
_FACTORS: MemoKey[Term, factoring.Factors] = MemoKey()


def to_form(node: Term, ctx: Context) -> forms.NormalForm:
    if node.op == Op.NUMBER:
        return forms.from_constant(node.value)
    ctx = ctx.find_outermost_scope(node)
    cache = ctx.get_memo(_FORMS)
    form = cache.get(node)
    if form is None:
        ctx.consume_steps()
        form = cache[node] = _compute_form(node, ctx)
    return form


def cache_form(node: Term, form: forms.NormalForm, ctx: Context) -> None:
    """Record `form` as the normal form of `node`, which was just built from it."""
    ctx.get_memo(_FORMS).setdefault(node, form)
    outer_ctx = ctx.find_outermost_scope(node)
    if outer_ctx is not ctx and all(atom.op in (Op.SYMBOL, Op.MEMBER) for atom in forms.get_atoms(form)):
        outer_ctx.get_memo(_FORMS).setdefault(node, form)


def canonicalize(node: Term, ctx: Context) -> Term:
    """Return the term that represents `node` inside an atom."""
    if node.shape is not None:
        return ctx.rules.simplify_matrix(node, ctx)
    if node.op == Op.NUMBER or node is OO or node is MINUS_OO:
        return node
    return forms.to_term(factoring.cancel_form(to_form(node, ctx), ctx))


def rewrite_atom(atom: Term, ctx: Context) -> forms.NormalForm:
    """Return the form of the canonical `atom`: the atom itself, unless a premise gives its value."""
    replacement = equalities.find_replacement(atom, ctx)
    if replacement is None or atom in ctx.state.active_terms:
        return forms.from_atom(atom)
    with ctx.mark_active(atom):
        return to_form(replacement, ctx)


def to_factors(node: Term, ctx: Context) -> factoring.Factors:
    """Return the factors of `node`, without expanding what is already a product."""
    ctx = ctx.find_outermost_scope(node)
    cache = ctx.get_memo(_FACTORS)
    if node not in cache:
        ctx.consume_steps()
        cache[node] = _compute_factors(node, ctx)
    return cache[node]


def _compute_factors(node: Term, ctx: Context) -> factoring.Factors:
    args = node.args
    match node.op:
        case Op.MUL if not _has_zero_factor(args, ctx) and conditions.convert_masked_product(node, ctx) is None:
            return factoring.multiply_factors([to_factors(arg, ctx) for arg in args])
        case Op.POW:
            return powers.raise_factors(
                to_factors(args[0], ctx), factoring.cancel_if_shorter(to_form(args[1], ctx), ctx), ctx
            )
        case Op.CALL if node.function == "exp":
            return powers.convert_exp(factoring.cancel_if_shorter(to_form(args[0], ctx), ctx), ctx)
        case Op.CALL if node.function == "abs":
            return powers.convert_abs(to_factors(args[0], ctx), ctx)
        case Op.PRODUCT:
            return products.convert_product(node, ctx)
    return factoring.factor_form(
        equalities.reduce_by_relations(trigonometry.apply_pythagoras(to_form(node, ctx), ctx), ctx), ctx
    )


def _compute_form(node: Term, ctx: Context) -> forms.NormalForm:
    args = node.args
    if node.shape is not None or node is OO:
        raise forms.UndefinedError
    match node.op:
        case Op.ADD:
            summands = [to_form(arg, ctx) for arg in args]
            ctx.consume_steps(sum(map(len, summands)) // 8)
            return forms.add(*summands)
        case Op.MUL:
            cases = conditions.convert_masked_product(node, ctx)
            return _convert_product(args, ctx) if cases is None else to_form(cases, ctx)
        case Op.POW if args[1].op == Op.NUMBER and args[1].value in (2, 3) and len(to_form(args[0], ctx)) < 20:
            return forms.expand_power(to_form(args[0], ctx), int(args[1].value), ctx)
        case Op.POW | Op.PRODUCT:
            return to_factors(node, ctx).expand(ctx)
        case Op.CALL if node.function in ("exp", "abs"):
            form = to_factors(node, ctx).expand(ctx)
            atom = forms.get_single_atom(form)
            return (
                form if atom is None else forms.scale_form(rewrite_atom(atom, ctx), forms.get_leading_coefficient(form))
            )
        case Op.CALL:
            return functions.convert_call(node, ctx)
        case Op.CONSTANT if node is E:
            return forms.from_atom(build.call("exp", ONE))
        case Op.INDICATOR:
            return conditions.convert_indicator(args[0], ctx)
        case Op.PIECEWISE:
            return conditions.convert_piecewise(node, ctx)
        case Op.SUM | Op.INTEGRAL | Op.EXPECT:
            return sums.convert_binder(node, ctx)
        case Op.MEMBER | Op.APPLY:
            return rewrite_atom(replace_args(node, (args[0], *(canonicalize(arg, ctx) for arg in args[1:]))), ctx)
        case Op.TRACE | Op.DET | Op.ENTRY | Op.LIMIT | Op.DERIVATIVE | Op.AT:
            return _evaluate_or_keep(node, ctx)
        case Op.EIGENVALUE | Op.SINGULAR_VALUE | Op.NUCLEAR_NORM | Op.RANK:
            return _evaluate_or_keep(node, ctx)
        case Op.LARGEST | Op.SMALLEST:
            return conditions.convert_extremum(node, ctx)
    return rewrite_atom(node, ctx)


def _has_zero_factor(factors: tuple[Term, ...], ctx: Context) -> bool:
    return any(not to_form(factor, ctx) for factor in factors if factor.op in (Op.INDICATOR, Op.NUMBER))


def _convert_product(args: tuple[Term, ...], ctx: Context) -> forms.NormalForm:
    """Multiply `args`. A polynomial that is both a factor and a divisor cancels before the expansion."""
    if _has_zero_factor(args, ctx):
        return {}
    parts = [to_form(arg, ctx) for arg in args]
    denominators = {base for part in parts if len(part) == 1 for base in factoring.get_denominators(part)}
    if not denominators or all(len(part) == 1 for part in parts):
        return forms.multiply_all(parts, ctx)
    cancelling, others = [], []
    for arg, part in zip(args, parts, strict=True):
        is_small = len(part) == 1 or (len(part) < 40 and not factoring.get_denominators(part))
        factored = factoring.factor_form(part, ctx) if len(part) == 1 else to_factors(arg, ctx) if is_small else None
        if factored is not None and (len(part) == 1 or not denominators.isdisjoint(factored.powers)):
            cancelling.append(factored)
        else:
            others.append(part)
    return forms.multiply_all([factoring.multiply_factors(cancelling).expand(ctx), *others], ctx)


def _evaluate_or_keep(node: Term, ctx: Context) -> forms.NormalForm:
    form = evaluators.to_closed_form(node, ctx)
    if form is not None:
        return form
    if node.op in (Op.AT, Op.LIMIT):
        body, variable, point = node.args
        renamed = binders.make_canonical_variable(variable, node)
        node = make_term(
            node.op, (binders.rename_variable(body, variable, renamed), renamed, canonicalize(point, ctx)), node.payload
        )
    return rewrite_atom(node, ctx)


def has_uninterpreted(node: Term, variable: Term) -> bool:
    """Return whether `variable` occurs in an index or in an uninterpreted function's argument, which rules out a
    closed form.
    """
    return any(
        part.op in (Op.MEMBER, Op.APPLY, Op.ENTRY) and any(variable in arg.free_symbols for arg in part.args[1:])
        for part in walk_terms(node)
    )
