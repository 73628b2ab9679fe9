"""Rewrites a problem in a member of a family, or an entry of a matrix, as a problem in a fresh symbol."""

from dataclasses import replace

from checker.ir import build
from checker.ir.build import ONE, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import MATRIX_FACTS, Term, get_bound_variables, make_term
from checker.ir.traversal import get_base_symbol, make_fresh_variable, replace_args, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.signs.facts import is_in_range


class _AliasingError(Exception):
    """Another member or entry may be the same as the coordinate."""


def replace_coordinates(
    objective: Term, values: dict[Term, Term], ctx: Context
) -> tuple[Term, dict[Term, Term], list[Term], Context] | None:
    """Return `objective`, `values`, the constraints and `ctx` with a symbol for each variable, or None on aliasing."""
    bases = {get_base_symbol(variable) for variable in values}
    constraints = [premise for premise in ctx.premises if not premise.free_symbols.isdisjoint(bases)]
    other_conditions = [c for c in ctx.conditions if c not in constraints and not c.free_symbols.isdisjoint(bases)]
    symbol_values: dict[Term, Term] = {}
    for variable, value in values.items():
        if variable.op == Op.SYMBOL:
            symbol_values[variable] = value
            continue
        declared = get_base_symbol(variable).declaration
        structured = variable.op == Op.ENTRY and not set(declared.facts).isdisjoint(MATRIX_FACTS)
        if declared.simplex or structured or variable.args[0].op != Op.SYMBOL or variable.args[0] in values:
            return None
        template = make_term(Op.SYMBOL, (), replace(declared, name=str(variable), axes=(), shape=variable.shape))
        coordinate = _Coordinate(
            variable, make_fresh_variable(template, objective, *values.values(), *symbol_values, *ctx.conditions)
        )
        try:
            objective = coordinate.rewrite_term(objective, ctx)
            constraints = [coordinate.rewrite_term(constraint, ctx) for constraint in constraints]
        except _AliasingError:
            return None
        other_conditions = [
            rewritten for condition in other_conditions for rewritten in coordinate.rewrite_condition(condition, ctx)
        ]
        symbol_values[coordinate.symbol] = value
    return (
        objective,
        symbol_values,
        constraints,
        ctx if symbol_values == values else ctx.with_assumptions(*constraints, *other_conditions),
    )


class _Coordinate:
    def __init__(self, variable: Term, symbol: Term) -> None:
        self.variable, self.symbol = variable, symbol
        self.base, *self.indices = variable.args

    def rewrite_term(self, node: Term, ctx: Context) -> Term:
        """Return `node` with the symbol instead of the coordinate. The coordinate may remain in terms that cancel."""
        if self.base not in node.free_symbols:
            return node
        if node is self.variable:
            return self.symbol
        if node is self.base and self.variable.op == Op.ENTRY:
            return build.add(node, build.mul(subtract(self.symbol, self.variable), self._build_unit_matrix()))
        if node.op == self.variable.op and node.args[0] is self.base:
            if any(signs.decide_condition(i.ne(j), ctx) for i, j in zip(node.args[1:], self.indices, strict=True)):
                return node
            raise _AliasingError
        if node.op in (Op.SUM, Op.PRODUCT, Op.FORALL):
            return self._rewrite_binder(node, ctx)
        if node is self.base or get_bound_variables(node) or node.op == Op.DERIVATIVE:
            raise _AliasingError
        return replace_args(node, (self.rewrite_term(arg, ctx) for arg in node.args))

    def rewrite_condition(self, condition: Term, ctx: Context) -> list[Term]:
        """Return `condition` in terms of the symbol, as a list that is empty on aliasing."""
        try:
            return [self.rewrite_term(condition, ctx)]
        except _AliasingError:
            return []

    def _rewrite_binder(self, node: Term, ctx: Context) -> Term:
        index, ends = make_fresh_variable(node.args[1], node, self.symbol, self.variable), node.args[2:]
        if any(self.base in end.free_symbols for end in ends):
            raise _AliasingError
        body = substitute(node.args[0], {node.args[1]: index})
        uses = [part for part in walk_terms(body) if self.base in part.args]
        for axis, coordinate_index in enumerate(self.indices, 1):
            if all(use.op == self.variable.op and use.args[axis] is index for use in uses) and is_in_range(
                coordinate_index, ends[0], ends[1], ctx
            ):
                # Only the term at this index contains the coordinate.
                old = substitute(body, {index: coordinate_index})
                new = self.rewrite_term(old, ctx)
                if node.op == Op.PRODUCT and not signs.is_nonzero(old, ctx):
                    raise _AliasingError
                if node.op == Op.FORALL:
                    return new
                return (
                    build.add(node, build.negate(old), new)
                    if node.op == Op.SUM
                    else build.mul(build.divide(node, old), new)
                )
        return make_term(node.op, (self.rewrite_term(body, ctx.enter_binder(index, *ends)), index, *ends))

    def _build_unit_matrix(self) -> Term:
        """Return the matrix that is 1 at the coordinate and 0 elsewhere."""
        rows, columns = (
            ONE if is_one(size) else make_term(Op.SLICE, (make_term(Op.IDENTITY, (size,)), ONE, size, at, ONE))
            for size, at in zip(get_dimensions(self.base), self.indices, strict=True)
        )
        return build.mul(rows, columns if columns is ONE else columns.T)
