"""Proofs by the Cholesky, eigenvalue and singular value decompositions, and by the uniqueness of matrix functions.

A decomposition exists at each point, so its factors can be new symbols with their properties as assumptions.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, TWO, ZERO, add, mul, power, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import make_fresh_variable, replace_args, replace_subterms, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.matrices import elementwise, explicit, inverses, pseudo_inverses, structure
from checker.symbolic.matrices.coefficients import to_term
from checker.symbolic.matrices.constructors import entry, make_index, make_sum, transpose
from checker.symbolic.matrices.extension import Prover
from checker.symbolic.matrices.ring import Ring
from checker.symbolic.signs import definiteness

_MAX_ATTEMPTS = 3
_DECOMPOSITION_STEPS = 30_000
_CHOLESKY_FACTS = ("lower_triangular", "invertible")
_OPERATIONS = frozenset({Op.CHOLESKY, Op.EIGENVALUE, Op.SINGULAR_VALUE, Op.NUCLEAR_NORM, Op.MATRIX_EXP, Op.MATRIX_LOG})


class Decomposition(NamedTuple):
    method: str
    matrix: Term
    product: Term  # equal to `matrix`
    replacements: dict[Term, Term]  # the operations on `matrix`, in terms of the factors
    conditions: tuple[Term, ...] = ()


def prove_by_decomposition(difference: Term, ctx: Context, is_zero: Prover) -> bool:
    nodes = list(walk_terms(difference))
    if not any(node.op in _OPERATIONS for node in nodes) or _has_calculus(nodes):
        return False
    for decomposition in islice(_generate_decompositions(difference, ctx), _MAX_ATTEMPTS):
        with ctx.limit_steps(_DECOMPOSITION_STEPS):
            if is_zero(*_apply_decomposition(decomposition, difference, ctx)):
                ctx.record_method(decomposition.method)
                return True
    return False


def _apply_decomposition(decomposition: Decomposition, difference: Term, ctx: Context) -> tuple[Term, Context]:
    _, matrix, product, replacements, conditions = decomposition
    if matrix.op in (Op.SYMBOL, Op.MEMBER):
        replacements = {**replacements, matrix: product}
    else:
        conditions = (*conditions, matrix.eq(product))
    # Equal indices may have different ranges in a condition, so only the matrix and free operations are restated.
    free = {old: new for old, new in replacements.items() if old.free_symbols <= difference.free_symbols}
    restated = (replace_subterms(condition, free) for condition in ctx.conditions)
    new_conditions = [condition for condition in restated if condition not in ctx.conditions]
    return _replace_everywhere(difference, replacements), ctx.with_assumptions(*conditions, *new_conditions)


def _replace_everywhere(node: Term, replacements: dict[Term, Term]) -> Term:
    """Apply `replacements` from the root down. Their keys may have bound indices, which their values keep."""
    if node in replacements:
        return replacements[node]
    return replace_args(node, (_replace_everywhere(arg, replacements) for arg in node.args))


def _generate_decompositions(difference: Term, ctx: Context) -> Iterator[Decomposition]:
    ring, defined = Ring.for_context(ctx), set(inverses.walk_unconditional_terms(difference))
    nodes = [node for node in walk_terms(difference) if node.op in _OPERATIONS]

    bound = {variable for node in walk_terms(difference) for variable in get_bound_variables(node)}
    make_symbol = partial(_make_symbol, (difference, *bound, *ctx.conditions))
    for matrix in dict.fromkeys(node.args[0] for node in nodes):
        if (matrix not in defined and matrix.op != Op.SYMBOL) or not matrix.free_symbols.isdisjoint(bound):
            continue
        uses = [node for node in nodes if node.args[0] is matrix]
        rows, columns = get_dimensions(matrix)
        if (cholesky := make_term(Op.CHOLESKY, (matrix,))) in defined:
            factor, i = make_symbol("L", rows, rows, *_CHOLESKY_FACTS), make_index(matrix)
            conditions = (
                make_term(Op.FORALL, (entry(factor, i, i) > ZERO, i, ONE, rows)),
                make_term(Op.DET, (factor,)) > ZERO,
            )
            product = mul(factor, transpose(factor))
            yield Decomposition("the Cholesky decomposition", matrix, product, {cholesky: factor}, conditions)
        elif singular := [node for node in uses if node.op in (Op.SINGULAR_VALUE, Op.NUCLEAR_NORM)]:
            for oriented in (matrix, transpose(matrix)):
                yield _decompose_singular(matrix, oriented, singular, difference, make_symbol, ctx)
        elif structure.is_symmetric(ring, ring.convert(matrix)):
            yield _decompose_symmetric(matrix, uses, make_symbol, ctx)


def _make_symbol(avoid: Sequence[Term], name: str, rows: Term, columns: Term, *facts: str) -> Term:
    return make_fresh_variable(build.symbol(name, *facts, shape=(rows, columns)), *avoid)


def _decompose_symmetric(
    matrix: Term, uses: list[Term], make_symbol: Callable[..., Term], ctx: Context
) -> Decomposition:
    size, facts = get_dimensions(matrix)[0], {Sign.POSITIVE: ["positive"], Sign.NONNEGATIVE: ["nonnegative"]}
    values = make_symbol("lambda", size, ONE, *facts.get(definiteness.infer_definiteness(matrix, ctx), []))
    vectors = make_symbol("U", size, size, "orthogonal")
    product = mul(vectors, make_term(Op.DIAG, (values,)), transpose(vectors))
    replacements = {node: entry(values, node.args[1], ONE) for node in uses if node.op == Op.EIGENVALUE}
    return Decomposition("the spectral theorem", matrix, product, replacements)


def diagonalize_single_matrix(difference: Term, ctx: Context) -> tuple[Term, Context] | None:
    """If the only matrix symbol in `difference` is symmetric, restate `difference` in terms of its eigenvalues."""
    nodes, symbols = list(walk_terms(difference)), [symbol for symbol in difference.free_symbols if symbol.shape]
    if len(symbols) != 1 or symbols[0].declaration.axes or symbols[0].declaration.arity or _has_calculus(nodes):
        return None
    if not definiteness.is_symmetric(matrix := symbols[0], ctx):
        return None
    make_symbol = partial(_make_symbol, (*nodes, *ctx.conditions))
    uses = [node for node in nodes if node.args[:1] == (matrix,)]
    return _apply_decomposition(_decompose_symmetric(matrix, uses, make_symbol, ctx), difference, ctx)


def _has_calculus(nodes: list[Term]) -> bool:
    """The factors of a decomposition are not constant, so they cannot be symbols under a derivative or a limit."""
    return any(node.op in (Op.DERIVATIVE, Op.AT, Op.LIMIT) for node in nodes)


def _decompose_singular(
    matrix: Term, oriented: Term, uses: list[Term], difference: Term, make_symbol: Callable[..., Term], ctx: Context
) -> Decomposition:
    """Write `oriented`, which is `matrix` or its transpose, as Y V' with an orthogonal V and Y'Y = diag(sigma)^2."""
    rows, columns = get_dimensions(oriented)
    values = make_symbol(
        "sigma", columns, ONE, "positive" if definiteness.has_independent_columns(oriented, ctx) else "nonnegative"
    )
    scaled, vectors = make_symbol("Y", rows, columns), make_symbol("V", columns, columns, "orthogonal")
    i = make_index(matrix, values)
    squares = make_term(Op.DIAG, (elementwise.tabulate_column(power(entry(values, i, ONE), TWO), i, columns),))
    conditions: tuple[Term, ...] = (mul(transpose(scaled), scaled).eq(squares),)
    if rows is columns:
        scaled, conditions = mul(make_symbol("U", rows, rows, "orthogonal"), make_term(Op.DIAG, (values,))), ()
    product = mul(scaled, transpose(vectors))
    replacements = {
        node: entry(values, node.args[1], ONE) if node.args[1:] else make_sum(entry(values, i, ONE), i, columns)
        for node in uses
        if not node.args[1:] or _is_index_in_range(node.args[1], columns, difference, ctx)
    }
    return Decomposition(
        "the singular value decomposition",
        matrix,
        product if oriented is matrix else transpose(product),
        replacements,
        conditions,
    )


def _is_index_in_range(index: Term, size: Term, difference: Term, ctx: Context) -> bool:
    """Return whether `index` is at most `size` wherever it occurs in `difference`."""
    binders = [node for node in walk_terms(difference) if not index.free_symbols.isdisjoint(get_bound_variables(node))]
    if not binders:
        return index is ONE or signs.decide_condition(index <= size, ctx) is True
    return all(node.op in (Op.SUM, Op.PRODUCT) and node.args[1] is index and node.args[3] is size for node in binders)


def prove_by_uniqueness(difference: Term, ctx: Context, is_zero: Prover) -> bool:
    """Prove f(A) = B from the properties that determine a square root, a Cholesky factor or a pseudo-inverse."""
    summands = difference.args if difference.op == Op.ADD and difference.shape is not None else ()
    for position, summand in enumerate(summands):
        is_negated = summand.op == Op.MUL and summand.args[:-1] == (MINUS_ONE,)
        node, rest = summand.args[-1] if is_negated else summand, add(*summands[:position], *summands[position + 1 :])
        if node.op not in (Op.POW, Op.CHOLESKY, Op.PSEUDO_INVERSE):
            continue
        candidate = normal.simplify(rest if is_negated else build.negate(rest), ctx)
        with ctx.limit_steps(_DECOMPOSITION_STEPS):
            relations = _get_defining_relations(node, candidate, ctx)
            if relations and all(is_zero(relation, ctx) for relation in relations):
                ctx.record_method("uniqueness")
                return True
    return False


def _get_defining_relations(node: Term, candidate: Term, ctx: Context) -> list[Term]:
    """Return matrices that are all zero only if `candidate` is `node`, or an empty list."""
    matrix, ring = node.args[0], Ring.for_context(ctx)
    if node.op == Op.PSEUDO_INVERSE:
        return list(
            map(
                ring.to_term, pseudo_inverses.get_penrose_relations(ring, ring.convert(matrix), ring.convert(candidate))
            )
        )
    if node.op == Op.POW:
        is_root = normal.simplify(node.args[1], ctx) is HALF and definiteness.infer_definiteness(candidate, ctx)
        return [subtract(mul(candidate, candidate), matrix)] if is_root else []
    return [subtract(mul(candidate, transpose(candidate)), matrix)] if _is_cholesky_factor(ring, candidate) else []


def _is_cholesky_factor(ring: Ring, matrix: Term) -> bool:
    """Return whether `matrix` is lower triangular with a positive diagonal."""
    p, ctx = ring.convert(matrix), ring.ctx
    if entries := explicit.to_grid(ring, p):
        return all(
            signs.is_positive(to_term(row[i]), ctx) and all(value == 0 for value in row[i + 1 :])
            for i, row in enumerate(entries)
        )
    i = make_index(matrix)
    inner = ctx.enter_binder(i, ONE, p.rows)
    return "lower_triangular" in inverses.get_common_pattern(ring, p) and signs.is_positive(
        normal.simplify(entry(matrix, i, i), inner), inner
    )
