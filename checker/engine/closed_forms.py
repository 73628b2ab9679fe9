"""Evaluates the derivatives, integrals, sums, limits and expectations in a formula, and tidies the result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from checker.engine import reduce_claim, verify_on_common_domain
from checker.engine.calculus.antiderivatives import push_derivatives
from checker.engine.calculus.dirac import sift_deltas
from checker.engine.domains import apply_domain_check
from checker.engine.lowering import lower_formulas
from checker.engine.tidying import count_printed_nodes, restore_symbols, tidy_term
from checker.ir import build
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols, replace_args, transform_term, walk_terms
from checker.symbolic import normal
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.integrals.antiderivatives import find_antiderivative
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.signs import definedness

_MAX_STEPS = 60_000
_MAX_FORM_NODES = 1500
_SUM_COST = 12  # nodes by which a form without a finite sum may be longer, and still be preferred
_DATA_OPERATIONS = (Op.MEMBER, Op.ENTRY, Op.SLICE, Op.APPLY)
_SURFACE_OPERATIONS = (Op.ANTIDERIVATIVE, Op.ORDER, Op.DIRAC)
_VERIFICATION_STEPS = 3_000_000


def is_unevaluated(node: Term) -> bool:
    """Return whether `node` is an integral, limit, expectation, series, or the derivative of a known function."""
    if node.op == Op.DERIVATIVE:
        return node.args[0].op not in (Op.APPLY, Op.DERIVATIVE)
    is_series = node.op in (Op.SUM, Op.PRODUCT) and build.OO in walk_terms(*node.args[2:])
    return is_series or node.op in (Op.INTEGRAL, Op.ANTIDERIVATIVE, Op.LIMIT, Op.EXPECT)


def is_closed_form(form: Term) -> bool:
    """Return whether `form` has no unevaluated part, and only such finite sums and products as run over data."""
    return not any(
        is_unevaluated(node)
        or (node.op in (Op.SUM, Op.PRODUCT) and all(part.op not in _DATA_OPERATIONS for part in walk_terms(node)))
        for node in walk_terms(form)
    )


def is_verified_value(formula: Term, value: Term, given: Sequence[Term]) -> bool:
    """Return whether `value` equals `formula` under `given`, and is defined on every region where `formula` is."""
    claim = formula.eq(value)
    if claim.error_message is not None:
        return False
    result = verify_on_common_domain(claim, given, steps=_VERIFICATION_STEPS)
    return result.verdict.holds and all(
        apply_domain_check(check, result).verdict.holds
        for obligation in reduce_claim(claim, given)
        for check in obligation.domain_checks
        if check.formula is obligation.claim.statement.args[1]
    )


def create_context(formula: Term, given: Sequence[Term], max_steps: int = _MAX_STEPS) -> tuple[Term, Context]:
    """Return `formula` lowered, and a context in which `given` holds and `formula` is defined."""
    lowered, *premises = lower_formulas([formula, *given])
    conditions = definedness.limit_conditions(definedness.get_implied_conditions(lowered))
    ctx = Context([premise for premise in premises if premise.op in build.CONDITIONS], conditions)
    ctx.state.remaining_steps = max_steps
    return lowered, ctx


def generate_forms(lowered: Term, ctx: Context) -> Iterator[Term]:
    """Yield lowered terms equal to `lowered`: with its derivatives taken, in normal form, and then factored."""
    with suppress(StepLimitError, RecursionError):
        lowered = transform_term(
            sift_deltas(push_derivatives(lowered), ctx.premises), lambda node: _find_antiderivative(node, ctx)
        )
        if any(node.op in _SURFACE_OPERATIONS for node in walk_terms(lowered)):
            return
        yield (evaluated := derivative.eliminate_derivatives(lowered, ctx))
        yield (expanded := normal.simplify(evaluated, ctx))
        if evaluated.shape is None and expanded.node_count <= _MAX_FORM_NODES:
            yield _factor_term(expanded, ctx)
            yield _shorten_operands(expanded, ctx)
            yield _shorten_operands(_factor_term(expanded, ctx), ctx)


def _find_antiderivative(node: Term, ctx: Context) -> Term:
    """Return a candidate for `node` if it is an antiderivative, for generic (nonzero) values of the parameters."""
    if node.op != Op.ANTIDERIVATIVE or any(
        part.shape is not None or part.op in _SURFACE_OPERATIONS for part in walk_terms(node.args[0])
    ):
        return node
    body, x = derivative.eliminate_derivatives(node.args[0], ctx), node.args[1]
    parameters = [symbol for symbol in collect_symbols(body) if symbol is not x]
    generic = ctx.with_assumptions(*(p.ne(0) for p in parameters if not p.declaration.axes and not p.declaration.arity))
    antiderivative = find_antiderivative(body, x, generic)
    return node if antiderivative is None else antiderivative


def _factor_term(node: Term, ctx: Context) -> Term:
    if build.OO in walk_terms(node):
        return node
    coefficient, powers = normal.factorize(node, ctx)
    return build.mul(
        build.number(coefficient),
        *(build.call("exp", k) if base is build.E else build.power(base, k) for base, k in powers),
    )


def _shorten_operands(node: Term, ctx: Context) -> Term:
    """Return `node` with its exponentials merged, and each function's argument factored where that is shorter."""
    if node.op in (Op.ADD, Op.MUL, Op.POW):
        args = list(node.args)
        if node.op == Op.MUL and len(exponentials := [arg for arg in args if arg.function == "exp"]) > 1:
            merged = build.call("exp", build.add(*(factor.args[0] for factor in exponentials)))
            args = [*(arg for arg in args if arg.function != "exp"), merged]
        return replace_args(node, (_shorten_operands(arg, ctx) for arg in args))
    if node.op == Op.CALL and len(node.args) == 1 and node.args[0].op == Op.ADD:
        options = (node.args[0], _factor_term(node.args[0], ctx))
        return replace_args(node, [min(options, key=lambda option: count_printed_nodes(tidy_term(option)))])
    return node


def list_tidy_forms(formula: Term, given: Sequence[Term] = ()) -> list[Term]:
    """Return unverified forms of `formula` in its own symbols: those with fewer unevaluated parts first, and of
    those the shortest.
    """
    lowered, ctx = create_context(formula, given)
    forms = dict.fromkeys(
        tidy_term(restore_symbols(form, [formula, *given]))
        for form in generate_forms(lowered, ctx)
        if form.node_count <= _MAX_FORM_NODES
    )
    return sorted(
        (form for form in forms if form.error_message is None),
        key=_rank_form,
    )


def _rank_form(form: Term) -> tuple[int, int]:
    nodes = list(walk_terms(form))
    sum_count = sum(node.op in (Op.SUM, Op.PRODUCT) for node in nodes)
    return sum(map(is_unevaluated, nodes)), count_printed_nodes(form) + _SUM_COST * sum_count


def find_closed_form(formula: Term, given: Sequence[Term] = ()) -> Term | None:
    """Return a tidy term without unevaluated parts that is verified to equal `formula` under `given`, or None."""
    with suppress(ClaimError, UnsupportedError, RecursionError):
        for form in list_tidy_forms(formula, given)[:2]:
            if any(map(is_unevaluated, walk_terms(form))):
                break
            if verify_on_common_domain(formula.eq(form), given, steps=_VERIFICATION_STEPS).verdict.holds:
                return form
    return None
