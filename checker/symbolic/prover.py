"""The entry point of the prover, and the registration of all rule packages."""

from dataclasses import replace

from checker.ir.build import MINUS_OO, OO, subtract
from checker.ir.claim import Claim
from checker.ir.operators import BINDERS, SPECTRAL_SCALARS, Op
from checker.ir.recurrences import parse_schema
from checker.ir.results import Proof
from checker.ir.terms import Term
from checker.ir.traversal import replace_subterms, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import DEFAULT_MAX_STEPS, Context, StepLimitError
from checker.symbolic.core.registry import RuleRegistry, StatementProver
from checker.symbolic.normal import binders, conversion, definitions
from checker.symbolic.signs import definedness
lazy from checker.symbolic import fallback, induction, inequalities, matrices, optimum
lazy from checker.symbolic.calculus import derivative, expectations, integrals, limits, series
lazy from checker.symbolic.inequalities import equality_cases, matrix_facts, spectral_search


def prove(claim: Claim, max_steps: int = DEFAULT_MAX_STEPS) -> Proof | None:
    """Return a proof that `claim.statement` holds wherever its premises hold and both sides are defined, or None."""
    try:
        return _prove_claim(claim, max_steps)
    except StepLimitError, RecursionError:
        return None


def prove_with_sympy(claim: Claim) -> Proof | None:
    return fallback.prove_claim(claim)


def _prove_claim(claim: Claim, max_steps: int) -> Proof | None:
    premise_context = ctx = Context(claim.given)
    statement = claim.statement
    premise_context.state.remaining_steps = max_steps + 20 * statement.node_count
    # The premises of an optimum are its constraints, so they rewrite nothing.
    domain_conditions = [] if statement.op == Op.OPTIMUM else definedness.get_implied_conditions(statement)
    if statement.op != Op.OPTIMUM:
        statement, *conditions = _eliminate_derivatives(
            [statement, *premise_context.premises, *definedness.limit_conditions(domain_conditions)], premise_context
        )
        statement, conditions = definitions.unfold_definitions(statement, conditions, premise_context)
        premise_count = len(premise_context.premises)
        conditions += definedness.find_radicand_signs(
            statement, Context(conditions[:premise_count], (), premise_context.state)
        )
        ctx = Context(conditions[:premise_count], conditions[premise_count:], premise_context.state)
    if statement.args[1:] == (OO,) and (node := limits.match_finite_limit(statement)) is not None:
        return _prove_finite_limit(node, ctx)
    prover = ctx.rules.provers.get(statement.op, StatementProver(ctx.rules.prove_inequality, "the rules for signs"))
    methods = [prover.prove, lambda goal, goal_ctx: induction.prove_by_induction(goal, goal_ctx)]
    has_recurrence = any(premise.op == Op.FORALL and parse_schema(premise).span for premise in ctx.premises)
    if not any(method(statement, ctx) for method in (reversed(methods) if has_recurrence else methods)):
        return None
    proof = ctx.build_proof(prover.default_method)
    premise_context.state.remaining_steps += (
        DEFAULT_MAX_STEPS  # a proof that is found is not lost for want of steps to describe it
    )
    return replace(
        proof,
        domain=(
            *definedness.describe_restrictions(domain_conditions, premise_context),
            *premise_context.state.exclusions,
        ),
    )


def _prove_finite_limit(node: Term, ctx: Context) -> Proof | None:
    value = limits.evaluate_limit(node, ctx)
    is_finite = value is not None and all(
        part is not OO and part.op not in BINDERS - {Op.SUM} for part in walk_terms(value)
    )
    return ctx.build_proof("an asymptotic expansion") if is_finite else None


def _eliminate_derivatives(formulas: list[Term], ctx: Context) -> list[Term]:
    """Evaluate the derivatives in `formulas`. This precedes rewriting, since a premise holds only at a point."""
    if not any(node.op in (Op.DERIVATIVE, Op.AT) for node in walk_terms(*formulas)):
        return formulas
    return [derivative.eliminate_derivatives(formula, ctx) for formula in formulas]


def _prove_equation(equation: Term, ctx: Context) -> bool:
    left, right = equation.args
    if {left, right} & {OO, MINUS_OO}:
        return normal.simplify(left, ctx) is normal.simplify(right, ctx)
    difference = subtract(left, right)
    is_zero = difference.shape is None and normal.is_zero(difference, ctx)
    if not is_zero and any(node.shape is not None for node in walk_terms(difference)):
        if not matrices.is_zero(difference, ctx):
            return False
    elif not is_zero:
        is_proved = _prove_by_antiderivative(left, right, ctx) or _prove_by_antiderivative(right, left, ctx)
        return is_proved or (bool(ctx.premises) and equality_cases.prove_by_contraposition(equation, ctx))
    # An integral that cancels against itself may be infinite, and then the difference is no number.
    return _may_diverge(left, ctx) == _may_diverge(right, ctx)


def _prove_inequality(statement: Term, ctx: Context) -> bool:
    methods = [inequalities.prove_inequality, spectral_search.prove_by_spectral_bounds]
    has_spectra = any(node.op in SPECTRAL_SCALARS for node in walk_terms(statement))
    return any(method(statement, ctx) for method in (methods[::-1] if has_spectra else methods))


def _prove_matrix_fact(fact: Term, ctx: Context) -> bool:
    return matrix_facts.prove_matrix_fact(fact, ctx) or spectral_search.prove_by_spectral_bounds(fact, ctx)


def _prove_by_antiderivative(side: Term, other: Term, ctx: Context) -> bool:
    """Prove `side` = `other` by taking `other` as the antiderivative for an integral with a variable endpoint."""
    nodes = [node for node in binders.get_free_subterms(side) if node.op == Op.INTEGRAL]
    if len(nodes) != 1 or any(node.op in BINDERS for node in walk_terms(other, nodes[0].args[0])):
        return False
    value = ctx.try_rule(integrals.integrate_by_candidate, nodes[0], other, ctx)
    return value is not None and normal.is_zero(subtract(replace_subterms(side, {nodes[0]: value}), other), ctx)


def _may_diverge(side: Term, ctx: Context) -> bool:
    """Return whether an explicit improper integral or infinite series in `side` has no closed form."""
    candidates = [node for node in binders.get_free_subterms(side) if node.shape is None and _may_be_improper(node)]
    return any(
        _may_be_improper(part) and not conversion.has_uninterpreted(part.args[0], part.args[1])
        for node in candidates
        for part in walk_terms(normal.simplify(node, ctx))
    )


def _may_be_improper(node: Term) -> bool:
    return node.op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL) and not binders.get_binder(node).is_finite


# The lambdas defer each lazy import until a claim needs the rule.
Context.rules = RuleRegistry(
    provers={
        Op.EQ: StatementProver(_prove_equation, "algebra"),
        Op.FACT: StatementProver(_prove_matrix_fact, "the rules for matrices"),
        Op.OPTIMUM: StatementProver(lambda statement, ctx: optimum.prove_optimum(statement, ctx), "optimality"),
    },
    evaluators={
        **dict.fromkeys((Op.SUM, Op.PRODUCT), lambda node, ctx: series.evaluate_series(node, ctx)),
        **dict.fromkeys(
            (Op.TRACE, Op.DET, Op.ENTRY, *SPECTRAL_SCALARS), lambda node, ctx: matrices.evaluate_scalar(node, ctx)
        ),
        **dict.fromkeys((Op.DERIVATIVE, Op.AT), lambda node, ctx: derivative.eliminate_derivatives(node, ctx)),
        Op.INTEGRAL: lambda node, ctx: integrals.evaluate_integral(node, ctx),
        Op.EXPECT: lambda node, ctx: expectations.evaluate_expectation(node, ctx),
        Op.LIMIT: lambda node, ctx: limits.evaluate_limit(node, ctx),
    },
    is_nonnegative=signs.is_nonnegative,
    simplify=normal.simplify,
    simplify_matrix=lambda matrix, ctx: matrices.simplify(matrix, ctx),
    prove_inequality=_prove_inequality,
    prove_sign=lambda difference, ctx, target_sign, max_depth: inequalities.prove_sign(
        difference, ctx, target_sign, max_depth
    ),
)
