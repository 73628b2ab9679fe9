"""From a formula as written to the core operations that `ir.operators` lists."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, TRUE, ZERO, E
from checker.ir.complex_values import LINEAR_FUNCTIONS, is_complex_syntax
from checker.ir.decimals import parse_rounding_interval
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import SPECTRAL_OPS, Op
from checker.ir.shapes import get_block_sizes, is_literal_zero, is_one, make_shape, normalize_size
from checker.ir.spectra import apply_spectral
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import collect_symbols, get_declared_terms, make_fresh_variable, replace_args, walk_terms
lazy from checker.engine.complex_parts import split_complex_formulas

_RANGED = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
_INDEX = build.symbol("i", "integer")


def lower_formulas(formulas: Sequence[Term]) -> list[Term]:
    """Lower `formulas` together, so that a symbol gets the same declaration in the statement and in the premises."""
    lowering = _Lowering(_infer_integer_facts(formulas))
    lowered = [lowering.lower_node(formula, {}, {}) for formula in formulas]
    if lowering.has_complex_syntax:
        lowered = split_complex_formulas(lowered)
    names: dict[str, Term] = {}
    for symbol in collect_symbols(*lowered):
        first = names.setdefault(symbol.declaration.name, symbol)
        if first is not symbol and not symbol.declaration.level and not first.declaration.level:
            raise ClaimError(
                f"Two different symbols are called {symbol.declaration.name!r}: "
                f"{_describe_symbol(first)} and {_describe_symbol(symbol)}. "
                "Declare it once and use that symbol throughout, or give the other another name."
            )
    return lowered


def _describe_symbol(symbol: Term) -> str:
    declaration = symbol.declaration
    noun = (
        "function"
        if declaration.arity
        else "family"
        if declaration.axes
        else "matrix"
        if declaration.shape
        else "scalar"
    )
    return " ".join(("a", *(declaration.facts or ("real",)), noun))


def _infer_integer_facts(formulas: Sequence[Term]) -> dict[Term, set[str]]:
    """Return the facts that usage implies: a size is a positive integer, and an index or a sum's limit is an
    integer.
    """
    implied: dict[Term, set[str]] = {}

    def add_facts(parts: Iterable[Term], *facts: str) -> None:
        for part in parts:
            if part.op == Op.SYMBOL:
                implied.setdefault(part, set()).update(facts)
            elif (
                part.op == Op.ADD
                and len(part.free_symbols) == 1
                and len(normalize_size(part - next(iter(part.free_symbols))).free_symbols) == 0
            ):
                add_facts(part.free_symbols, "integer")

    for node in walk_terms(*formulas):
        if node.shape is not None and node.op in (Op.SYMBOL, Op.IDENTITY, Op.ZEROS, Op.ONES):
            add_facts(node.shape, "integer", "positive")
        elif node.op in _RANGED:
            add_facts(node.args[2:], "integer")
        elif node.op in (Op.MEMBER, Op.ENTRY, Op.EIGENVALUE, Op.SINGULAR_VALUE):
            add_facts(node.args[1:], "integer")
    return implied


class _Lowering:
    def __init__(self, implied: dict[Term, set[str]]) -> None:
        self.implied = implied
        self.symbols: dict[Term, Term] = {}
        self.scope_caches: dict[tuple[tuple[Term, Term], ...], dict[Term, Term]] = {}  # by the bound variables
        self.has_complex_syntax = False

    def lower_node(self, node: Term, bound: dict[Term, Term], cache: dict[Term, Term]) -> Term:
        if node.op == Op.SYMBOL:
            return bound[node] if node in bound else self.lower_symbol(node)
        if node not in cache:
            self.has_complex_syntax |= is_complex_syntax(node)
            if node.expansion is not None:
                cache[node] = self.lower_node(node.expansion, bound, cache)
            elif variables := get_bound_variables(node):
                cache[node] = self.lower_binder(node, variables, bound, cache)
            else:
                cache[node] = _lower_operation(node, [self.lower_node(arg, bound, cache) for arg in node.args])
        return cache[node]

    def lower_symbol(self, node: Term) -> Term:
        if node not in self.symbols:
            self.has_complex_syntax |= is_complex_syntax(node)
            declaration, facts = node.declaration, {*node.declaration.facts, *self.implied.get(node, ())}
            if facts != set(declaration.facts) or get_declared_terms(node):
                declaration = replace(
                    declaration,
                    facts=tuple(sorted(facts - {"nonnegative"} if "positive" in facts else facts)),
                    shape=declaration.shape
                    and make_shape(*(self.lower_node(size, {}, {}) for size in declaration.shape)),
                    bounds=declaration.bounds
                    and (
                        self.lower_node(declaration.bounds[0], {}, {}),
                        self.lower_node(declaration.bounds[1], {}, {}),
                    ),
                    axes=tuple(
                        None if axis is None else normalize_size(self.lower_node(axis, {}, {}))
                        for axis in declaration.axes
                    ),
                )
            self.symbols[node] = make_term(Op.SYMBOL, (), declaration)
        return self.symbols[node]

    def lower_binder(
        self, node: Term, variables: tuple[Term, ...], bound: dict[Term, Term], cache: dict[Term, Term]
    ) -> Term:
        """A bound variable loses its declared facts: the integral of |p| from -1 to 1 is 1 even for a positive p."""
        inner = dict(bound)
        level = max((variable.declaration.level for variable in (*bound.values(), *node.free_symbols)), default=0)
        for offset, variable in enumerate(variables, 1):
            if variable.op != Op.SYMBOL:
                raise ClaimError(f"A {node.op} runs over a symbol, not over `{variable}`.")
            if is_complex_syntax(variable):
                raise UnsupportedError(f"the variable {variable} of this {node.op} is complex; use real variables")
            declaration = self.lower_symbol(variable).declaration
            is_integer = node.op in (*_RANGED, Op.TABULATE) or (
                node.op in (Op.LIMIT, Op.RULE) and "integer" in declaration.facts
            )
            bound_declaration = replace(
                declaration, facts=("integer",) * is_integer, bounds=None, simplex=0, level=level + offset
            )
            inner[variable] = make_term(Op.SYMBOL, (), bound_declaration)
        rest = [self.lower_node(arg, bound, cache) for arg in node.args[1 + len(variables) :]]
        body = self.lower_node(node.args[0], inner, self.scope_caches.setdefault(tuple(inner.items()), {}))
        if node.op == Op.AT:
            rest = [_broadcast_zero(rest[0], inner[variables[0]])]
        lowered = replace_args(node, (body, *(inner[variable] for variable in variables), *rest))
        if node.op == Op.TABULATE and lowered.shape is None:
            return body.subs({inner[variable]: ONE for variable in variables})
        return lowered


def _broadcast_zero(node: Term, like: Term) -> Term:
    return build.zeros_like(like) if node is ZERO else node


def _get_entry(node: Term, i: Term, j: Term) -> Term:
    return node if node.shape is None else make_term(Op.ENTRY, (node, i, j))


def _lower_entrywise(node: Term, args: list[Term]) -> Term:
    """A function of matrices acts on each entry, and an inequality between matrices holds for each."""
    rows, columns = next(arg.shape for arg in args if arg.shape is not None)
    i = make_fresh_variable(_INDEX, *args)
    j = make_fresh_variable(i)
    body = _lower_operation(
        node, [_get_entry(arg, ONE if is_one(rows) else i, ONE if is_one(columns) else j) for arg in args]
    )
    if node.op == Op.CALL:
        return make_term(Op.TABULATE, (body, i, j, rows, columns))
    for index, length in ((j, columns), (i, rows)):
        body = body if is_one(length) else make_term(Op.FORALL, (body, index, ONE, length))
    return body


def _lower_operation(node: Term, args: list[Term]) -> Term:
    """Return the core form of `node`, whose `args` are already lowered."""
    op = node.op
    if node.function in LINEAR_FUNCTIONS:
        return replace_args(node, args)
    if op in (Op.CALL, Op.LT, Op.LE, Op.GT, Op.GE) and any(arg.shape is not None for arg in args):
        return _lower_entrywise(node, args)
    match op:
        case Op.ADD:
            return build.add(*args)
        case Op.MUL:
            return build.mul(*args)
        case Op.NEG:
            return build.negate(args[0])
        case Op.DIV:
            return build.divide(*args)
        case Op.POW if args[0] is E:
            return build.call("exp", args[1])
        case Op.POW if args[0].shape is not None and args[1] is MINUS_ONE:
            return make_term(Op.INVERSE, (args[0],))
        case Op.CALL if node.function == "sqrt":
            return build.power(args[0], HALF)
        case Op.ROUNDED:
            return build.number(parse_rounding_interval(node.label)[0])
        case Op.EQ | Op.NE:
            return make_term(op, (_broadcast_zero(args[0], args[1]), _broadcast_zero(args[1], args[0])))
        case Op.PIECEWISE if node.shape is not None:
            shaped = next(value for value in args[::2] if value.shape is not None)
            return make_term(op, tuple(_broadcast_zero(arg, shaped) for arg in args))
        case Op.OPTIMUM:
            return replace_args(
                node, [_broadcast_zero(arg, args[i - 1]) if i and i % 2 == 0 else arg for i, arg in enumerate(args)]
            )
        case Op.INVERSE if args[0].shape is None:
            return build.power(args[0], MINUS_ONE)
        case Op.TRANSPOSE | Op.TRACE | Op.DET | Op.VEC | Op.DIAG | Op.DIAGONAL | Op.ENTRY | Op.SLICE if (
            args[0].shape is None
        ):
            return args[0]
        case Op.KRON | Op.HADAMARD if args[0].shape is None or args[1].shape is None:
            return build.mul(*args)
        case Op.SLICE if node.shape is None:
            return make_term(Op.ENTRY, (args[0], args[1], args[3]))
        case Op.IDENTITY | Op.ONES | Op.ZEROS:
            return make_term(op, tuple(map(normalize_size, args))) if node.shape else ZERO if op == Op.ZEROS else ONE
        case _ if op in SPECTRAL_OPS:
            return apply_spectral(op, *args)
        case Op.BLOCK:
            return _lower_block(args, node.block_width)
        case Op.FACT if args[0].shape is None:
            return _lower_scalar_fact(node.label, args[0])
        case Op.BAR:
            raise ClaimError(
                f"The bar in `{node}` belongs inside a probability, as in p(x | y). For `or`, write Or(a, b)."
            )
    return replace_args(node, args)


def _lower_block(args: list[Term], width: int) -> Term:
    if len(args) == 1:
        return args[0]
    heights, widths = get_block_sizes(tuple(args), width)
    for index, part in enumerate(args):
        if is_literal_zero(part) and (shape := make_shape(heights[index // width], widths[index % width])):
            args[index] = make_term(Op.ZEROS, shape)
    return make_term(Op.BLOCK, tuple(args), width)


def _lower_scalar_fact(name: str, value: Term) -> Term:
    if name in ("orthogonal", "orthonormal"):
        return build.power(value, build.TWO).eq(1)
    comparison = {"positive_definite": Op.GT, "positive_semidefinite": Op.GE, "invertible": Op.NE, "full_rank": Op.NE}
    return make_term(comparison[name], (value, ZERO)) if name in comparison else TRUE
