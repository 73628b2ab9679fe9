"""Three-valued evaluation of conditions on balls: true, false, or undetermined at this precision."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.relations import NEGATED_COMPARISONS, SATISFYING_SIGNS
from checker.ir.terms import Term, make_term
from checker.numeric.errors import PrecisionError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.evaluator import Code, Evaluator
from checker.numeric.evaluation.values import ONE, ZERO, Dual, Infinite, Value, get_magnitude, get_primal, get_sign

type Comparison = tuple[Op, Value, Value]

EXACT = 10**6  # the bits to which equal fractions agree


@dataclass(frozen=True)
class Assessment:
    """Whether a condition holds. Indistinguishable sides are treated as equal, and agree to `bits` bits."""

    holds: bool
    bits: int = EXACT
    condition: Term | None = None  # the part that fails
    sides: tuple[Value, Value] | None = None

    @property
    def is_certain(self) -> bool:
        return self.bits == EXACT


def compile_condition(evaluator: Evaluator, node: Term) -> Code:
    """Compile the condition `node` inside a formula. The code raises unless the result is certain."""
    parts = evaluator.compile_operands(node)
    match node.op:
        case Op.AND:
            return lambda: all(part() for part in parts)
        case Op.OR:
            return lambda: any(part() for part in parts)
        case Op.NOT:
            return lambda: not parts[0]()
        case Op.IMPLIES:
            return lambda: not parts[0]() or parts[1]()
        case Op.IFF:
            return lambda: parts[0]() == parts[1]()
    if node.op in SATISFYING_SIGNS and node.args[0].shape is None:
        left, right, allowed = parts[0], parts[1], SATISFYING_SIGNS[node.op]
        if node.args[0] is node.args[1]:
            return lambda: 0 in allowed
        return lambda: _compare_values(left(), right()) in allowed
    return lambda: all(
        _compare_values(a, b) in SATISFYING_SIGNS[op]
        for op, a, b in expand_comparisons(node, [part() for part in parts])
    )


def _compare_values(a: Value, b: Value) -> int:
    if type(a) is Infinite and type(b) is Infinite:
        if a.sign == b.sign and a.divergent and b.divergent:
            raise UndefinedError
        return (a.sign > b.sign) - (a.sign < b.sign)
    return get_sign(a - b)


def expand_comparisons(node: Term, values: list[Value]) -> Iterator[Comparison]:
    """Yield the scalar comparisons whose conjunction is the comparison, `FACT` or `APPROX` `node`."""
    if node.op == Op.FACT:
        yield from _expand_fact(node.label, get_primal(values[0]))
    elif node.op == Op.APPROX:
        yield Op.LE, values[0], values[1] + values[2]
        yield Op.GE, values[0], values[1] - values[2]
    elif node.op == Op.NE and node.args[0].shape is not None:
        yield Op.NE, sum((x * x for x in matrices.get_entries(values[0] - values[1])), ZERO), ZERO
    else:
        for a, b in zip(*map(matrices.get_entries, values), strict=True):
            yield node.op, a, b


def _expand_fact(name: str, matrix: Value) -> Iterator[Comparison]:
    rows, (height, width) = matrices.get_rows(matrix), matrices.get_shape(matrix)
    positions = [(i, j) for i in range(height) for j in range(width)]
    if name in ("diagonal", "upper_triangular", "lower_triangular"):
        allowed_signs = {"diagonal": (0,), "upper_triangular": (-1, 0), "lower_triangular": (0, 1)}[name]
        yield from ((Op.EQ, rows[i][j], ZERO) for i, j in positions if (i > j) - (i < j) not in allowed_signs)
    elif name == "full_rank":
        gram = matrix.transpose() * matrix if height >= width else matrix * matrix.transpose()
        yield Op.NE, gram.det(), ZERO
    elif height != width and name != "orthonormal":
        yield Op.EQ, ZERO, ONE
    elif name in ("orthogonal", "orthonormal"):
        for pair in zip((matrix.transpose() * matrix).entries(), matrices.build_identity(width).entries(), strict=True):
            yield Op.EQ, *pair
    elif name == "invertible":
        yield Op.NE, matrix.det(), ZERO
    else:
        yield from ((Op.EQ, rows[i][j], rows[j][i]) for i, j in positions if i < j)
        if name != "symmetric":
            # Real eigenvalues are all positive, or none is negative, if and only if det(t + A) has such coefficients.
            relation = Op.GT if name == "positive_definite" else Op.GE
            yield from ((relation, c, ZERO) for c in (-matrix).charpoly().coeffs()[:-1])


def count_agreeing_bits(a: Value, b: Value) -> int:
    """Return the bits to which the balls `a` and `b` agree: relative, or absolute if both contain 0."""
    sizes = [get_magnitude(x) for x in (a, b) if not arb(x).contains(0)]
    return min(EXACT - 1, max(sizes, default=0) - get_magnitude(a - b))


def evaluate_comparison(evaluator: Evaluator, op: Op, a: Value, b: Value) -> tuple[bool, int]:
    """Return whether `a op b` holds, and the agreeing bits. A difference must be well above an estimated error to
    count.
    """
    if type(a) is fmpq and type(b) is fmpq:
        return (a > b) - (a < b) in SATISFYING_SIGNS[op], EXACT
    if type(a) is Infinite or type(b) is Infinite:
        if not any(type(x) is Infinite and not x.sign for x in (a, b)):
            return _compare_values(a, b) in SATISFYING_SIGNS[op], EXACT
        if op != Op.EQ or all(type(x) is Infinite and x.divergent for x in (a, b)):
            raise UndefinedError
        return False, EXACT
    if type(a) is Dual or type(b) is Dual:
        raise UnreliableEstimateError("a condition cannot be differentiated")
    difference = a - b
    if not difference.is_finite():
        raise PrecisionError
    if difference.is_zero() or (
        not difference.contains(0) and (not evaluator.is_estimated or difference.rel_accuracy_bits() >= 6)
    ):
        return get_sign(difference) in SATISFYING_SIGNS[op], EXACT
    return 0 in SATISFYING_SIGNS[op], count_agreeing_bits(a, b)


def assess_condition(evaluator: Evaluator, node: Term) -> Assessment:
    """Evaluate the statement or premise `node` at the loaded point."""
    if node.op == Op.NOT:
        return assess_condition(evaluator, build_negation(evaluator, node.args[0]))
    if node.op == Op.CONSTANT:
        return Assessment(node.label == "true", condition=node)
    if node.op in (Op.AND, Op.FORALL):
        return _combine_assessments(
            (assess_condition(evaluator, part) for part in list_conjuncts(evaluator, node)), decisive=False
        )
    if node.op == Op.OR:
        return _assess_disjunction(evaluator, node)
    if node.op not in (*SATISFYING_SIGNS, Op.FACT, Op.APPROX):
        return Assessment(evaluator.evaluate_term(node), condition=node)
    evaluator.consume_steps(evaluator.estimate_steps(node) + 10)
    values = [evaluator.compile_operand(arg, node)() for arg in node.args]
    holds, bits = True, EXACT
    for op, a, b in expand_comparisons(node, values):
        is_satisfied, agreeing_bits = evaluate_comparison(evaluator, op, a, b)
        if not is_satisfied and agreeing_bits == EXACT:
            holds, bits = False, EXACT
            break
        holds, bits = holds and is_satisfied, min(bits, agreeing_bits)
    return Assessment(holds, bits, node, (values[0], values[1]) if len(values) > 1 else None)


def _combine_assessments(assessments: Iterator[Assessment], decisive: bool) -> Assessment:
    """Combine `assessments` as a disjunction if `decisive` is True, and otherwise as a conjunction."""
    seen = []
    for assessment in assessments:
        if assessment.holds == decisive and assessment.is_certain:
            return assessment
        seen.append(assessment)
    matches = [assessment for assessment in seen if assessment.holds == decisive]
    if matches:
        return max(matches, key=lambda assessment: assessment.bits)
    return min(seen, key=lambda assessment: assessment.bits, default=Assessment(not decisive))


def _assess_disjunction(evaluator: Evaluator, node: Term) -> Assessment:
    """Assess `node`. One true operand suffices, even if another is undefined."""
    errors: list[Exception] = []

    def assess_operands() -> Iterator[Assessment]:
        for part in node.args:
            try:
                yield assess_condition(evaluator, part)
            except (UndefinedError, PrecisionError) as error:
                errors.append(error)

    try:
        assessment = _combine_assessments(assess_operands(), decisive=True)
        if errors and not assessment.holds:
            raise errors[0]
    finally:
        errors.clear()  # each error refers to `errors` through its traceback
    return assessment if assessment.holds else replace(assessment, condition=node, sides=None)


def list_conjuncts(evaluator: Evaluator, node: Term) -> list[Term]:
    return evaluator.unroll_binder(node) if node.op == Op.FORALL else list(node.args)


def build_negation(evaluator: Evaluator, node: Term) -> Term:
    if node.op in NEGATED_COMPARISONS:
        return make_term(NEGATED_COMPARISONS[node.op], node.args)
    if node.op in (Op.AND, Op.OR, Op.FORALL):
        return make_term(
            Op.AND if node.op == Op.OR else Op.OR,
            tuple(build_negation(evaluator, p) for p in list_conjuncts(evaluator, node)),
        )
    return node.args[0] if node.op == Op.NOT else make_term(Op.IFF, (node, make_term(Op.CONSTANT, (), "false")))
