"""Interval arithmetic on terms: the least and greatest value of a formula over the intervals of its rounded numbers.

Occurrences of rounded numbers are independent and every supported operation is continuous, so an enclosure of a
scalar formula is its exact range wherever the recorded conditions hold.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from checker.ir import build
from checker.ir.build import ONE, ZERO, call, number
from checker.ir.decimals import parse_rounding_interval
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, transform_term, walk_terms

_MAX_NODES = 50_000
_MAX_INNER_DIMENSION = 16
_INCREASING = ("exp", "sinh", "asinh", "tanh", "atan", "erf", "max", "min")


class Enclosure(NamedTuple):
    low: Term
    high: Term


def has_rounded_numbers(*formulas: Term) -> bool:
    return any(node.op == Op.ROUNDED for node in walk_terms(*formulas))


def substitute_face_values(formula: Term) -> Term:
    """Return `formula` with each rounded number replaced by its printed value."""

    def replace_node(node: Term) -> Term:
        if node.expansion is not None and has_rounded_numbers(node.expansion):
            return substitute_face_values(node.expansion)
        return number(parse_rounding_interval(node.label)[0]) if node.op == Op.ROUNDED else node

    return transform_term(formula, replace_node)


class EnclosureBuilder:
    """Builds enclosures, which are valid where all of `conditions` hold.

    With `outer`, an enclosure contains every attainable value, and an unsupported operation raises
    `UnsupportedError`. Otherwise all its values are attainable: an unsupported operation takes face values.
    """

    def __init__(self, *, outer: bool) -> None:
        self.outer = outer
        self.conditions: list[Term] = []
        self.cache: dict[Term, Enclosure] = {}

    def enclose_scalar(self, node: Term) -> Enclosure:
        if node not in self.cache:
            enclosure = self._enclose_operation(node) if has_rounded_numbers(node) else Enclosure(node, node)
            if enclosure.low is not node and enclosure.low.node_count > _MAX_NODES:
                raise UnsupportedError(f"the enclosure of the rounded numbers has more than {_MAX_NODES:,} nodes")
            self.cache[node] = enclosure
        return self.cache[node]

    def enclose_entry(self, node: Term, row: int, column: int) -> Enclosure:
        """Enclose the entry of `node` at `row` and `column`, counted from 1. A scalar is its own entry."""
        return self.enclose_scalar(self._extract_entry(node, row, column))

    def _extract_entry(self, node: Term, row: int, column: int) -> Term:
        if node.shape is None:
            return node
        if has_rounded_numbers(node):
            if node.expansion is not None:
                return self._extract_entry(node.expansion, row, column)
            if node.op == Op.BLOCK and all(arg.shape is None for arg in node.args):
                return node.args[(row - 1) * node.block_width + column - 1]
            if node.op == Op.TRANSPOSE:
                return self._extract_entry(node.args[0], column, row)
            # A scalar factor is shared between entries, so treating them independently overestimates the range.
            if node.op in (Op.ADD, Op.NEG) or (self.outer and node.op == Op.DIV):
                return replace_args(node, (self._extract_entry(arg, row, column) for arg in node.args))
            if node.op == Op.MUL and self.outer:
                return self._expand_product(node, row, column)
        return make_term(Op.ENTRY, (node, number(row), number(column)))

    def _expand_product(self, node: Term, row: int, column: int) -> Term:
        scalars = [arg for arg in node.args if arg.shape is None]
        matrices = [arg for arg in node.args if arg.shape is not None]
        product = reduce(Term.__mul__, matrices)
        if scalars:
            return make_term(Op.MUL, (*scalars, self._extract_entry(product, row, column)))
        left, right = reduce(Term.__mul__, matrices[:-1]), matrices[-1]
        if left.shape is None:
            return make_term(Op.MUL, (left, self._extract_entry(right, row, column)))
        length = get_dimensions(right)[0]
        if left.shape[1] is not length or length.op != Op.NUMBER or length.value > _MAX_INNER_DIMENSION:
            return self._fix_at_face_value(node).low
        indices = range(1, int(length.value) + 1)
        return build.add(*(self._extract_entry(left, row, k) * self._extract_entry(right, k, column) for k in indices))

    def _enclose_operation(self, node: Term) -> Enclosure:
        if node.expansion is not None:
            return self.enclose_scalar(node.expansion)
        if node.op == Op.ROUNDED:
            value, tolerance = parse_rounding_interval(node.label)
            return Enclosure(number(value - tolerance), number(value + tolerance))
        if any(arg.shape is not None for arg in node.args):
            if node.op == Op.MUL:
                return self.enclose_scalar(self._expand_product(node, 1, 1))
            return self._fix_at_face_value(node)
        if node.op == Op.SUM and self.outer and not has_rounded_numbers(*node.args[1:]):
            ends = self.enclose_scalar(node.args[0])
            if not any(node.args[1] in condition.free_symbols for condition in self.conditions):
                return Enclosure(*(replace_args(node, (end, *node.args[1:])) for end in ends))
        if node.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.CALL):
            expanded = _apply_linearity(node)
            return self._fix_at_face_value(node) if expanded is node else self.enclose_scalar(expanded)
        operands = [self.enclose_scalar(arg) for arg in node.args]
        match node.op:
            case Op.ADD:
                return Enclosure(*map(_add_terms, zip(*operands, strict=True)))
            case Op.NEG:
                return Enclosure(build.negate(operands[0].high), build.negate(operands[0].low))
            case Op.MUL:
                return reduce(_multiply_enclosures, operands)
            case Op.DIV:
                return _multiply_enclosures(operands[0], self._invert_enclosure(operands[1]))
            case Op.POW:
                return self._enclose_power(*operands)
        return self._enclose_call(node, operands)

    def _enclose_power(self, base: Enclosure, exponent: Enclosure) -> Enclosure:
        if exponent.low is exponent.high and exponent.low.op == Op.NUMBER and exponent.low.value.denominator == 1:
            degree = abs(exponent.low.value)
            base = base if degree % 2 else _enclose_absolute_value(base)
            power = Enclosure(*(end ** number(degree) for end in base))
            return power if exponent.low.value >= 0 else self._invert_enclosure(power)
        self._require_positive(base.low)
        return _enclose_values([a**b for a in base for b in exponent])

    def _enclose_call(self, node: Term, operands: Sequence[Enclosure]) -> Enclosure:
        name, (low, high) = node.function, operands[0]
        if name == "abs":
            return _enclose_absolute_value(operands[0])
        if name == "cosh":
            return Enclosure(*(call(name, end) for end in _enclose_absolute_value(operands[0])))
        if name in ("log", "sqrt"):
            self._require_positive(low)
        elif name in ("asin", "acos", "atanh", "erfinv"):
            self.conditions += low > -1, high < 1
        elif name in ("sin", "cos", "tan"):  # monotone between consecutive zeros of sin or cos
            factor = "sin" if name == "cos" else "cos"
            self.conditions += high - low < 3, call(factor, low) * call(factor, high) > 0
        elif name in ("gamma", "loggamma", "factorial"):  # gamma has its minimum at 1.4616...
            shift = int(name == "factorial")
            self._require_positive(low + shift)
            self.conditions.append(make_term(Op.OR, (low + shift > 1.462, high + shift < 1.461)))
        elif name not in (*_INCREASING, "erfc"):
            return self._fix_at_face_value(node)
        ends = [call(name, *arguments) for arguments in zip(*operands, strict=True)]
        return Enclosure(*ends) if name in (*_INCREASING, "log", "sqrt") else _enclose_values(ends)

    def _invert_enclosure(self, divisor: Enclosure) -> Enclosure:
        if divisor.low is not divisor.high and not _is_positive(divisor.low):
            self.conditions.append(divisor.low * divisor.high > 0)
        return Enclosure(build.divide(ONE, divisor.high), build.divide(ONE, divisor.low))

    def _require_positive(self, node: Term) -> None:
        if not _is_positive(node):
            self.conditions.append(node > 0)

    def _fix_at_face_value(self, node: Term) -> Enclosure:
        if self.outer:
            raise UnsupportedError(f"the range of `{node}` over its rounded numbers is not computed")
        value = substitute_face_values(node)
        return Enclosure(value, value)


def _apply_linearity(node: Term) -> Term:
    """Move constant factors out of the linear operator `node`, and a derivative inside a sum. Else return `node`."""
    if node.op not in (Op.DERIVATIVE, Op.INTEGRAL, Op.SUM) or has_rounded_numbers(*node.args[1:]):
        return node
    body, *rest = node.args
    if body.op == Op.NEG or (body.op == Op.ADD and node.op == Op.DERIVATIVE):
        return replace_args(body, (replace_args(node, (arg, *rest)) for arg in body.args))
    constants = [arg for arg in body.args if body.op == Op.MUL and arg.shape is None and not arg.free_symbols]
    if not constants:
        return node
    factors = tuple(arg for arg in body.args if arg not in constants)
    return make_term(Op.MUL, (*constants, replace_args(node, (make_term(Op.MUL, factors) if factors else ONE, *rest))))


def _is_positive(node: Term) -> bool:
    """Whether `node` is positive by its syntax alone."""
    if node.op in (Op.ADD, Op.MUL, Op.DIV) or node.function in ("sqrt", "min", "max"):
        return all(map(_is_positive, node.args))
    if node.op == Op.POW:
        return _is_positive(node.args[0])
    return node.value > 0 if node.op == Op.NUMBER else node.function == "exp" or node in (build.PI, build.E)


def _add_terms(summands: Sequence[Term]) -> Term:
    is_rational = all(summand.op == Op.NUMBER for summand in summands)
    return number(sum(summand.value for summand in summands)) if is_rational else build.add(*summands)


def _multiply_terms(left: Term, right: Term) -> Term:
    return number(left.value * right.value) if left.op == right.op == Op.NUMBER else make_term(Op.MUL, (left, right))


def _multiply_enclosures(left: Enclosure, right: Enclosure) -> Enclosure:
    if _is_positive(left.low) and _is_positive(right.low):
        return Enclosure(*map(_multiply_terms, left, right, strict=True))
    return _enclose_values([_multiply_terms(a, b) for a in left for b in right])


def _enclose_values(values: Sequence[Term]) -> Enclosure:
    distinct = list(dict.fromkeys(values))
    if all(value.op == Op.NUMBER for value in distinct):
        distinct.sort(key=lambda node: node.value)
    elif len(distinct) > 1:
        return Enclosure(call("min", *distinct), call("max", *distinct))
    return Enclosure(distinct[0], distinct[-1])


def _enclose_absolute_value(operand: Enclosure) -> Enclosure:
    if _is_positive(operand.low):
        return operand
    low, high = operand
    return Enclosure(
        _enclose_values([ZERO, low, build.negate(high)]).high, _enclose_values([build.negate(low), high]).high
    )
