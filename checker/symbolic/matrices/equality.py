"""Proof that a matrix, or a scalar that contains matrices, is zero. The methods are tried in order of cost."""

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO, ZERO, mul
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, walk_terms
from checker.symbolic import normal
from checker.symbolic.core.context import Context
from checker.symbolic.matrices import blocks, decompositions, exponentials, extension, indices, inverses, sums
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import entry, make_index, transpose
from checker.symbolic.matrices.premises import PATTERNS
from checker.symbolic.matrices.ring import CompletedRing, Ring, disable_trace_distribution
from checker.symbolic.matrices.words import Polynomial

_COMPLETION_ROUNDS = 120
_MAX_INDEX_EXPANSIONS = 4  # an entry of a sum or of a table may hold further products
_INDEX_STEPS = 30_000
_ENTRYWISE = frozenset({Op.ENTRY, Op.SLICE, Op.TABULATE, Op.DIAG, Op.DIAGONAL, Op.HADAMARD, Op.ONES, Op.BLOCK})
_STRUCTURED = PATTERNS | {"orthogonal"}


def is_zero(difference: Term, ctx: Context) -> bool:
    return (
        _prove_directly(difference, ctx)
        or _prove_by_blocks(difference, ctx)
        or _prove_by_limit(difference, ctx)
        or extension.prove_by_induction(difference, ctx, _prove_directly)
        or extension.prove_by_continuity(difference, ctx, _prove_directly)
        or decompositions.prove_by_uniqueness(difference, ctx, _prove_directly)
        or decompositions.prove_by_decomposition(difference, ctx, is_zero)
    )


def _prove_directly(difference: Term, ctx: Context) -> bool:
    basic_ring = Ring.for_context(ctx)
    remainders = _get_remainders(basic_ring, difference)
    if not remainders:
        return True
    operations, facts = _collect_operations_and_facts(difference, *basic_ring.premises.defined_matrices)
    ring = CompletedRing(
        disable_trace_distribution(ctx) if operations.intersection(sums.LINEAR) else ctx, _COMPLETION_ROUNDS
    )
    attempts = [remainders]
    if (
        basic_ring.premises.defined_matrices
        or operations & {Op.INVERSE, Op.DET, Op.POW, Op.PSEUDO_INVERSE, *exponentials.FUNCTIONS}
        or facts & {"orthogonal", "orthonormal"}
    ):
        attempts.insert(0, _get_remainders_after_completion(difference, ring, basic_ring))
        if not attempts[0] or _prove_by_clearing_inverse(difference, ring, basic_ring):
            ctx.record_method("the relations of inverses" if Op.INVERSE in operations else "matrix algebra")
            return True
    for parts in dict.fromkeys(map(tuple, attempts)):
        if all(_prove_by_scalars(part, ctx) for part in parts):
            return True
    has_fixed_size = any(
        size.op == Op.NUMBER and size is not ONE for node in walk_terms(difference) for size in node.shape or ()
    )
    if has_fixed_size and (expanded := indices.expand_small_matrices(difference)) is not difference:
        with ctx.limit_steps(_INDEX_STEPS):
            if not _get_remainders(basic_ring, expanded):
                ctx.record_method("writing out the entries")
                return True
    scalar_equations = [to_term(zero).eq(ZERO) for zero in {**basic_ring.rules.zero_scalars, **ring.rules.zero_scalars}]
    return bool(scalar_equations) and not any(
        _get_remainders(Ring.for_context(ctx.with_assumptions(*scalar_equations)), part) for part in attempts[0]
    )


def _prove_by_blocks(difference: Term, ctx: Context) -> bool:
    if not _collect_operations_and_facts(difference)[0] & {Op.INVERSE, Op.DET}:
        return False
    partitioned, conditions = indices.partition_symbols(difference, ctx)
    return partitioned is not difference and _prove_directly(partitioned, ctx.with_assumptions(*conditions))


def _prove_by_limit(difference: Term, ctx: Context) -> bool:
    """An inverse is continuous where it exists, and the other side of the equation may imply that it exists."""
    values = [
        _substitute_limit_point(node.args[0], limit, ctx)
        for limit in inverses.walk_unconditional_terms(difference)
        if limit.op == Op.LIMIT
        for node in inverses.find_defined_inverses(limit.args[0])
    ]
    if not values:
        return False
    ring = CompletedRing(ctx, 0)
    ring.register_formulas(difference)
    facts = [
        make_term(Op.FACT, (value,), "invertible")
        for value in values
        if inverses.is_invertible(ring, ring.convert(value))
    ]
    return bool(facts) and _prove_directly(difference, ctx.with_assumptions(*facts))


def _substitute_limit_point(matrix: Term, limit: Term, ctx: Context) -> Term:
    variable, point = limit.args[1:]
    if point in (OO, MINUS_OO):
        inverted = substitute(matrix, {variable: build.divide(ONE, variable)})
        matrix, point = Ring.for_context(ctx.enter_binder(variable)).simplify(inverted), ZERO
    return normal.simplify(substitute(matrix, {variable: point}), ctx)


def _collect_operations_and_facts(*formulas: Term) -> tuple[set[str], set[str]]:
    """Return the matrix operations in `formulas`, and the declared facts of their matrix symbols."""
    nodes = [node for node in walk_terms(*formulas) if node.shape is not None or node.op in (Op.DET, Op.ENTRY)]
    return {node.op for node in nodes}, {
        fact for node in nodes if node.op == Op.SYMBOL for fact in node.declaration.facts
    }


def _get_remainders(ring: Ring, difference: Term) -> list[Term]:
    """Return the blocks of `difference` that do not reduce to zero. The identity is split into its diagonal blocks."""

    def split_polynomial(p: Polynomial) -> list[Term]:
        p = ring.reduce(p)
        p = p.with_terms({word: c for word, c in p.terms.items() if not normal.is_zero(to_term(c), ring.ctx)})
        if spans := blocks.find_partition(ring, p.rows, "".join(word[:1] for word in p.terms), False):
            return [
                rest
                for span in spans
                for rest in split_polynomial(blocks.extract_block(ring, p, span, (ONE, p.columns)))
            ]
        if spans := blocks.find_partition(ring, p.columns, "".join(word[-1:] for word in p.terms), True):
            return [
                rest for span in spans for rest in split_polynomial(blocks.extract_block(ring, p, (ONE, p.rows), span))
            ]
        return [ring.to_term(p)] if p.terms else []

    polynomial = ring.convert(difference)
    ring.process_equations()
    return split_polynomial(polynomial)


def _get_remainders_after_completion(difference: Term, ring: CompletedRing, basic_ring: Ring) -> list[Term]:
    """Reduce `difference` twice, since the first pass may expose further scalars."""
    ring.register_formulas(difference)
    version = ring.rules.version
    reduced = ring.rewrite(difference)
    remainders = _get_remainders(basic_ring, reduced)
    if not remainders:
        return []
    ring.register_formulas(reduced)
    if reduced is difference and version == ring.rules.version:
        return remainders
    return _get_remainders(basic_ring, ring.rewrite(reduced))


def _prove_by_scalars(part: Term, ctx: Context) -> bool:
    """Apply the scalar normal form, which has more rules for sums and cases than the matrix ring."""
    operations, facts = _collect_operations_and_facts(part)
    if (
        part.shape is not None
        and operations.intersection((*sums.LINEAR, Op.PIECEWISE))
        and _prove_as_bilinear_form(part, ctx)
    ):
        return True
    if operations & _ENTRYWISE or facts & _STRUCTURED or any(map(_is_entrywise, ctx.conditions)):
        with ctx.limit_steps(_INDEX_STEPS):
            if _prove_entrywise(part, ctx):
                ctx.record_method("index notation")
                return True
    return False


def _is_entrywise(condition: Term) -> bool:
    if condition.op == Op.FACT:
        return condition.label in _STRUCTURED
    return condition.op in (Op.EQ, Op.FORALL) and any(node.op == Op.ENTRY for node in walk_terms(condition))


def _prove_by_clearing_inverse(difference: Term, ring: CompletedRing, basic_ring: Ring) -> bool:
    """P^-1 R + S is zero if R + P S is, which needs no formula for the inverse."""
    summands = difference.args if difference.op == Op.ADD and difference.shape is not None else ()
    for position, summand in enumerate(summands):
        scalars = [factor for factor in summand.args if factor.shape is None] if summand.op == Op.MUL else []
        matrix = summand.args[-1] if summand.op == Op.MUL else summand
        factors = matrix.args if matrix.op == Op.MATMUL else (matrix,)
        if factors[0].op == Op.INVERSE:
            rest = mul(*scalars, make_term(Op.IDENTITY, get_dimensions(matrix)[:1]), *factors[1:])
            others = build.add(*summands[:position], *summands[position + 1 :])
            if not _get_remainders(basic_ring, ring.rewrite(build.add(rest, mul(factors[0].args[0], others)))):
                return True
    return False


def _prove_as_bilinear_form(matrix: Term, ctx: Context) -> bool:
    """A matrix is zero if u' A v is for all u and v, and scalar sums have a normal form."""
    u, v = (
        ONE if size is ONE else make_fresh_variable(build.symbol(f"any {side}", shape=(size, ONE)), matrix)
        for side, size in zip(("row", "column"), get_dimensions(matrix), strict=True)
    )
    return normal.is_zero(mul(transpose(u), mul(matrix, v)), ctx)


def _prove_entrywise(term: Term, ctx: Context) -> bool:
    entry_indices: list[Term] = []
    for size in term.shape or ():
        entry_indices.append(ONE if size is ONE else make_index(term, *entry_indices, *ctx.conditions))
        ctx = ctx if size is ONE else ctx.enter_binder(entry_indices[-1], ONE, size)
    value = entry(term, *entry_indices) if entry_indices else term
    for _ in range(_MAX_INDEX_EXPANSIONS):
        simplified = normal.simplify(value, ctx)
        value = indices.to_index_form(simplified, ctx)
        if value is simplified:
            break
    return normal.is_zero(value, ctx)
