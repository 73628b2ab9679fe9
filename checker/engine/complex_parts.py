"""Rewrites a lowered claim about complex values to conditions on real and imaginary parts.

Every rule of both halves assumes real values, so neither ever sees a complex one. A function of a real argument stays
the real function, undefined outside its real domain, unless the argument is evidently negative.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NoReturn

from checker.engine import complex_arithmetic as arithmetic
from checker.engine.complex_arithmetic import HOLOMORPHIC_FUNCTIONS, Parts, get_evident_sign, multiply_parts
from checker.ir import build
from checker.ir.build import ONE, OO, ZERO
from checker.ir.complex_values import COMPLEX_FACT, COMPLEX_FUNCTIONS, IMAGINARY_UNIT, PARTS_LABEL
from checker.ir.errors import MAX_NODES, UnsupportedError
from checker.ir.functions import TOTAL_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_bound_variables, get_integer_value, make_term
from checker.ir.traversal import get_base_symbol, replace_args, walk_terms

_MAX_DET_SIZE = 4
_MAX_MATRIX_EXPONENT = 16

# Linear over the reals in the first argument
_LINEAR_OPERATIONS = (
    Op.SUM, Op.INTEGRAL, Op.EXPECT, Op.LIMIT, Op.DERIVATIVE, Op.AT, Op.TABULATE, Op.MEMBER, Op.APPLY, Op.ENTRY,
    Op.SLICE, Op.TRANSPOSE, Op.TRACE, Op.VEC, Op.DIAG, Op.DIAGONAL, Op.ANTIDERIVATIVE,
)  # fmt: skip
_HOLOMORPHIC_OPERATIONS = (*_LINEAR_OPERATIONS, Op.SYMBOL, Op.ADD, Op.MUL, Op.MATMUL, Op.POW)


def split_complex_formulas(formulas: Sequence[Term]) -> list[Term]:
    """Return real conditions that are equivalent to the lowered `formulas`."""
    splitter = _Splitter()
    results = [splitter.require_real(formula, formula) for formula in formulas]
    if any(result.node_count > MAX_NODES for result in results):
        raise UnsupportedError("the real and imaginary parts of the formula are too large; name its parts")
    return results


class _Splitter:
    def __init__(self) -> None:
        self.cache: dict[Term, Parts] = {}

    def split_term(self, node: Term) -> Parts:
        if node not in self.cache:
            self.cache[node] = self._split_operation(node)
        return self.cache[node]

    def require_real(self, node: Term, parent: Term) -> Term:
        parts = self.split_term(node)
        if parts.imag is not ZERO:
            _raise_unsupported(parent)
        return node if parts.real is node else _restore_shape(self._split_with_domain(node).real, node)

    def _split_with_domain(self, node: Term) -> Parts:
        """Split `node`, and add 0 times each partial subterm that a part has lost, so that it has the same domain."""
        parts = self.split_term(node)
        if node.op in (*build.CONDITIONS, Op.IMPLIES, Op.IFF):
            return parts
        partial_terms = [
            self.split_term(term).real
            for term in _list_partial_terms(node)
            if all(self.split_term(part).imag is ZERO for part in (term, *term.args))
        ]

        def restore_domain(part: Term) -> Term:
            present = set(walk_terms(part))
            lost = [_get_first_entry(term) for term in partial_terms if term not in present]
            unit = build.zeros_like(node) if node.shape else ONE
            return build.add(part, *(build.mul(ZERO, term, unit) for term in lost)) if lost else part

        return Parts(*map(restore_domain, parts)) if partial_terms else parts

    def _split_operation(self, node: Term) -> Parts:
        if node is IMAGINARY_UNIT:
            return Parts(ZERO, ONE)
        if node.op == Op.SYMBOL:
            return _split_symbol(node)
        if node.op == Op.ORDER:  # the remainder could be complex too
            _raise_unsupported(node)
        args = [self.split_term(arg) for arg in node.args]
        if node.function in COMPLEX_FUNCTIONS:
            return _apply_complex_function(node.function, args[0])
        if node.op == Op.TRACE:  # `build.mul` turns a 1-by-1 product into a scalar
            return args[0].map_parts(lambda part: part if part.shape is None else replace_args(node, (part,)))
        is_real = all(arg.imag is ZERO for arg in args)
        if is_real and not _has_negative_branch_argument(node, args):
            if all(arg.real is old for arg, old in zip(args, node.args, strict=True)):
                return Parts(node)
            return Parts(self._rebuild_real(node, args))
        if OO in node.args[: 1 if node.op in _LINEAR_OPERATIONS else None] or build.MINUS_OO in node.args[:2]:
            _raise_unsupported(node)
        match node.op:
            case Op.ADD:
                return arithmetic.add_parts(*args)
            case Op.MUL | Op.MATMUL:
                return self._split_product(node)
            case Op.KRON | Op.HADAMARD:
                return multiply_parts(args[0], args[1], lambda a, b: make_term(node.op, (a, b)))
            case Op.POW:
                return self._split_power(node, *args)
            case Op.CALL if node.function == "abs":
                return Parts(self._compute_modulus(node.args[0]))
            case Op.CALL if node.function in HOLOMORPHIC_FUNCTIONS:
                return HOLOMORPHIC_FUNCTIONS[node.function](args[0])
            case Op.INVERSE:
                return arithmetic.invert_matrix_parts(args[0], get_dimensions(node)[0])
            case Op.DET if (size := get_integer_value(get_dimensions(node.args[0])[0])) and size <= _MAX_DET_SIZE:
                indices = [build.number(index + 1) for index in range(size)]
                entries = [[self.split_term(node.args[0][i, j]) for j in indices] for i in indices]
                return arithmetic.compute_determinant(entries)
            case Op.PRODUCT:
                return self._split_indexed_product(node)
            case Op.PIECEWISE | Op.BLOCK:
                return self._split_componentwise(node)
            case Op.DERIVATIVE if args[1].imag is not ZERO:
                _require_holomorphic(node)  # the derivative is then the same in every direction
                return args[0].map_parts(lambda part: replace_args(node, (part, args[1].real)))
            case op if op in _LINEAR_OPERATIONS:
                rest = [self.require_real(arg, node) for arg in node.args[1:]]
                body = self._split_with_domain(node.args[0]) if get_bound_variables(node) else args[0]
                return body.map_parts(lambda part: replace_args(node, (part, *rest)))
            case op if op in build.COMPARISONS:
                return Parts(self._split_comparison(node))
        _raise_unsupported(node)

    def _rebuild_real(self, node: Term, args: list[Parts]) -> Term:
        if node.op == Op.POW and node.args[0].function == "abs" and node.args[1] is build.TWO:
            modulus = args[0].real
            if modulus.op == Op.POW and modulus.args[1] is build.HALF:
                return modulus.args[0]
        if node.op in (Op.ADD, Op.MUL, Op.MATMUL):
            return (build.add if node.op == Op.ADD else build.mul)(
                *(_restore_shape(arg.real, old) for arg, old in zip(args, node.args, strict=True))
            )
        return replace_args(node, [self.require_real(arg, node) for arg in node.args])

    def _split_product(self, node: Term) -> Parts:
        """Multiply the factors of `node`. Complex exponentials merge first, which avoids products of sines."""
        exponentials = [arg for arg in node.args if arg.function == "exp" and self.split_term(arg).imag is not ZERO]
        factors = [self.split_term(arg) for arg in node.args if arg not in exponentials]
        exponent = arithmetic.add_parts(*(self.split_term(arg.args[0]) for arg in exponentials))
        return reduce(multiply_parts, factors, arithmetic.compute_exp(exponent))

    def _split_power(self, node: Term, base: Parts, exponent: Parts) -> Parts:
        count = get_integer_value(node.args[1])
        if node.shape is not None:
            if count is None or not 1 <= count <= _MAX_MATRIX_EXPONENT:
                _raise_unsupported(node)
            return arithmetic.repeat_product(base, count)
        if node.args[0].function == "exp" and _is_integer(node.args[1]):
            return arithmetic.compute_exp(multiply_parts(self.split_term(node.args[0].args[0]), exponent))
        if count is None and _is_integer(node.args[1]):
            if node.args[0].op == Op.MUL:
                return self.split_term(build.mul(*(build.power(arg, node.args[1]) for arg in node.args[0].args)))
            if base.real.function == "cos" and base.imag is build.call("sin", *base.real.args):  # de Moivre
                return arithmetic.build_polar(ONE, build.mul(exponent.real, *base.real.args))
        return arithmetic.raise_parts(base, exponent)

    def _compute_modulus(self, node: Term) -> Term:
        if node.op == Op.MUL:
            return build.mul(*map(self._compute_modulus, node.args))
        if node.function == "exp":
            return arithmetic.compute_exp(Parts(self.split_term(node.args[0]).real)).real
        return arithmetic.compute_modulus(self.split_term(node))

    def _split_indexed_product(self, node: Term) -> Parts:
        body, rest = node.args[0], [self.require_real(arg, node) for arg in node.args[1:]]
        if body.function == "exp":
            exponent = self._split_with_domain(body.args[0])
            return arithmetic.compute_exp(exponent.map_parts(lambda part: make_term(Op.SUM, (part, *rest))))
        factor = self._split_with_domain(body)
        return arithmetic.build_polar(
            replace_args(node, (arithmetic.compute_modulus(factor), *rest)),
            make_term(Op.SUM, (arithmetic.compute_argument(factor), *rest)),
        )

    def _split_componentwise(self, node: Term) -> Parts:
        """Split each value of a `PIECEWISE` or each block of a `BLOCK`. The conditions are the same in both parts."""

        def build_part(part_index: int) -> Term:
            args = [
                self.require_real(arg, node)
                if node.op == Op.PIECEWISE and index % 2
                else _restore_shape(self._split_with_domain(arg)[part_index], arg)
                for index, arg in enumerate(node.args)
            ]
            return replace_args(node, args)

        return Parts(build_part(0), build_part(1))

    def _split_comparison(self, node: Term) -> Term:
        """An equation holds for both parts. An inequality also states that its sides are real."""
        left, right = (
            Parts(*(_restore_shape(part, side) for part in self._split_with_domain(side))) for side in node.args
        )
        real = make_term(node.op, (left.real, right.real))
        if node.op == Op.EQ:
            equations = (_keep_integration_constant(part, node) for part in (real, left.imag.eq(right.imag)))
            return make_term(Op.AND, tuple(equations), PARTS_LABEL)
        if node.op == Op.NE:
            return make_term(Op.OR, (real, left.imag.ne(right.imag)))
        return make_term(Op.AND, (real, *(side.imag.eq(ZERO) for side in (left, right) if side.imag is not ZERO)))


def _keep_integration_constant(part: Term, equation: Term) -> Term:
    """Add an antiderivative of 0 to `part` if it has lost those of `equation`, whose constant is complex."""
    before, after = ([node for node in walk_terms(root) if node.op == Op.ANTIDERIVATIVE] for root in (equation, part))
    if after or not before:
        return part
    constant = replace_args(before[0], (build.zeros_like(part.args[0]), *before[0].args[1:]))
    return build.add(part.args[0], constant).eq(part.args[1])


def _split_symbol(symbol: Term) -> Parts:
    declaration = symbol.declaration
    if COMPLEX_FACT not in declaration.facts:
        return Parts(symbol)
    if others := [fact for fact in declaration.facts if fact != COMPLEX_FACT]:
        raise UnsupportedError(f"the complex symbol {symbol} cannot also be {others[0]}; state that as an equation")
    names = (f"{part}({declaration.name})" for part in ("re", "im"))
    return Parts(*(make_term(Op.SYMBOL, (), replace(declaration, name=name, facts=())) for name in names))


def _apply_complex_function(name: str, z: Parts) -> Parts:
    if name == "conjugate":
        return Parts(z.real, build.negate(z.imag))
    return Parts(z.real if name == "re" else z.imag if name == "im" else arithmetic.compute_argument(z))


def _restore_shape(part: Term, original: Term) -> Term:
    return build.zeros_like(original) if part is ZERO else part


def _get_first_entry(node: Term) -> Term:
    return node if node.shape is None else make_term(Op.ENTRY, (node, ONE, ONE))


def _is_integer(node: Term) -> bool:
    if node.op in (Op.ADD, Op.MUL):
        return all(map(_is_integer, node.args))
    return get_integer_value(node) is not None or (node.op == Op.SYMBOL and "integer" in node.declaration.facts)


def _has_branch_point(node: Term) -> bool:
    return node.function == "log" or (node.op == Op.POW and node.shape is None and not _is_integer(node.args[1]))


def _has_negative_branch_argument(node: Term, args: list[Parts]) -> bool:
    return _has_branch_point(node) and get_evident_sign(args[0].real) < 0


def _is_partial(node: Term) -> bool:
    """Return whether the operation at the root of `node` may be undefined on a region."""
    if _has_branch_point(node):
        return not get_evident_sign(node.args[0]) and node.args[0].function != "abs"
    if node.function == "gamma":
        return get_evident_sign(node.args[0]) <= 0
    return node.op == Op.CALL and node.function not in (*TOTAL_FUNCTIONS, *COMPLEX_FUNCTIONS)


def _list_partial_terms(root: Term) -> list[Term]:
    """List the subterms of `root` that may be undefined on a region. A binder or a `PIECEWISE` counts as a whole."""
    partial_terms, pending, seen = [], [root], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            is_opaque = node.op == Op.PIECEWISE or get_bound_variables(node)
            if any(map(_is_partial, walk_terms(node) if is_opaque else (node,))):
                partial_terms.append(node)
            pending += () if is_opaque else node.args
    return partial_terms


def _require_holomorphic(derivative: Term) -> None:
    variable = get_base_symbol(derivative.args[1])
    for node in walk_terms(derivative.args[0]):
        is_holomorphic = node.op in _HOLOMORPHIC_OPERATIONS or node.function in HOLOMORPHIC_FUNCTIONS
        if variable in node.free_symbols and not is_holomorphic:
            raise UnsupportedError(
                f"`{node}` has no derivative by the complex {variable}; write {variable} as x + I*y, "
                "and differentiate by x and y"
            )


def _raise_unsupported(node: Term) -> NoReturn:
    raise UnsupportedError(f"`{node}` is not supported for complex values; state its real and imaginary parts")
