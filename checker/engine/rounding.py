"""Claims with rounded numbers. Each occurrence stands for any value within half a unit of its last digit.

A claim holds only if one choice of these values makes it hold, and is refuted only if no choice does.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from checker.engine.enclosures import Enclosure, EnclosureBuilder, has_rounded_numbers, substitute_face_values
from checker.engine.lowering import lower_formulas
from checker.engine.reductions import Obligation, build_obligations
from checker.ir import build
from checker.ir.complex_values import has_complex_syntax
from checker.ir.decimals import parse_rounding_interval
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.results import Result, Verdict
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_args, substitute, walk_terms

type Verifier = Callable[[Term, Sequence[Term]], Result]

_MAX_CANDIDATES = 24
_MAX_WITNESSES = 32
_MAX_DIMENSION = 16
_MAX_DENOMINATOR = 12
_INEQUALITIES = (Op.LT, Op.LE, Op.GT, Op.GE)
_REFUTED_NOTE = "these are the closest values of the two sides within the intervals of the rounded numbers"
_UNDECIDED_REASON = (
    "it fails with its rounded numbers taken as exact, and was not decided for other values within their intervals; "
    "write exact numbers, or state each rounded number in an equation of its own"
)


def rewrite_rounded_side(statement: Term) -> Term:
    """Return `value = "0.43"` as a bound on the exact scalar `value`, and any other `statement` unchanged."""
    if statement.op == Op.AND:
        return replace_args(statement, map(rewrite_rounded_side, statement.args))
    if statement.op == Op.EQ:
        for value, rounded in (statement.args, statement.args[::-1]):
            if rounded.op == Op.ROUNDED and value.shape is None and not has_rounded_numbers(value):
                return make_term(Op.APPROX, (value, *map(build.number, parse_rounding_interval(rounded.label))))
    return statement


def verify_rounded(statement: Term, premises: Sequence[Term], verify_exact: Verifier) -> Result:
    """Decide `statement` under `premises` by calls of `verify_exact` on claims without rounded numbers."""
    exact_premises = [substitute_face_values(premise) for premise in premises]
    face_result = verify_exact(substitute_face_values(statement), exact_premises)
    if face_result.verdict.holds:
        return face_result
    with suppress(UnsupportedError):
        result = verify_exact(*_build_necessary_claim(statement, premises))
        if result.counterexample is not None:
            note = "; ".join(filter(None, (_REFUTED_NOTE, result.counterexample.note)))
            return replace(result, counterexample=replace(result.counterexample, note=note))
    with suppress(UnsupportedError):
        for sufficient in _generate_sufficient_statements(statement, exact_premises, verify_exact):
            if (result := verify_exact(sufficient, exact_premises)).verdict.holds:
                return result
    return Result(Verdict.UNDECIDED, reason=face_result.reason or _UNDECIDED_REASON)


def relax_claim(statement: Term, premises: Sequence[Term]) -> list[Obligation]:
    """Return obligations for probing `statement`: necessary ones if possible, else those at face value."""
    try:
        return build_obligations(*_build_necessary_claim(statement, premises))
    except UnsupportedError:
        return [
            replace(part, note=_UNDECIDED_REASON, sufficient=True) for part in build_obligations(statement, premises)
        ]


def _build_necessary_claim(statement: Term, premises: Sequence[Term]) -> tuple[Term, list[Term]]:
    """Return an exact statement and premises whose counterexample refutes `statement` for every choice of values."""
    if any(map(has_complex_syntax, (statement, *premises))):
        raise UnsupportedError("complex values have no enclosing interval")
    builder = EnclosureBuilder(outer=True)
    definitions = {symbol: value for symbol, value in _find_definitions(premises).items() if has_rounded_numbers(value)}
    exact_premises = []
    for premise in premises:
        if premise.op == Op.EQ and any(definitions.get(a) is b for a, b in (premise.args, premise.args[::-1])):
            continue
        premise = substitute(premise, definitions)
        if has_rounded_numbers(premise):
            if premise.op not in _INEQUALITIES or any(side.shape is not None for side in premise.args):
                raise UnsupportedError(f"the premise `{premise}` has rounded numbers")
            left, right = map(builder.enclose_scalar, premise.args)
            premise = _compare_ends(premise.op, Enclosure(left.high, left.low), Enclosure(right.high, right.low))
        exact_premises.append(premise)
    return _relax_statement(substitute(statement, definitions), builder), [*exact_premises, *builder.conditions]


def _relax_statement(statement: Term, builder: EnclosureBuilder) -> Term:
    """Return the condition that the enclosures of the sides of `statement` admit its relation."""
    if statement.op in (*build.COMPARISONS, Op.APPROX) and not has_rounded_numbers(statement):
        return statement
    if statement.op == Op.APPROX:
        value, center, tolerance = statement.args
        statement = (value <= center + tolerance) & (value >= center - tolerance)
    if statement.op == Op.AND:
        return replace_args(statement, (_relax_statement(arg, builder) for arg in statement.args))
    if statement.op not in (Op.EQ, *_INEQUALITIES):
        raise UnsupportedError(f"`{statement}` is not an equation or an inequality")
    shape = get_dimensions(max(statement.args, key=lambda side: side.shape is not None))
    lengths = [int(size.value) if size.op == Op.NUMBER and size.value <= _MAX_DIMENSION else 0 for size in shape]
    if not builder.outer and not all(lengths):
        raise UnsupportedError(f"the sides have a symbolic size or more than {_MAX_DIMENSION} rows or columns")
    comparisons = []
    for row, column in product(*(range(1, max(length, 1) + 1) for length in lengths)):
        left, right = (builder.enclose_entry(side, row, column) for side in statement.args)
        relations = (Op.LE, Op.GE) if statement.op == Op.EQ else (statement.op,)
        comparisons += [_compare_ends(relation, left, right) for relation in relations]
    return build.conjunction(comparisons)


def _compare_ends(relation: Op, left: Enclosure, right: Enclosure) -> Term:
    return make_term(relation, (left.low, right.high) if relation in (Op.LT, Op.LE) else (left.high, right.low))


def _build_overlap_condition(equation: Term) -> Term:
    """Return a condition under which some choice of values satisfies `equation`, whose sides are constant."""
    builder = EnclosureBuilder(outer=False)
    overlap = _relax_statement(equation, builder)
    return build.conjunction([*builder.conditions, overlap])


def _find_definitions(premises: Sequence[Term]) -> dict[Term, Term]:
    """Map each symbol that one of `premises` equates with a constant to that constant."""
    pairs = [pair for premise in premises if premise.op == Op.EQ for pair in (premise.args, premise.args[::-1])]
    return {a: b for a, b in pairs if a.op == Op.SYMBOL and a.shape == b.shape and not b.free_symbols}


def _generate_sufficient_statements(
    statement: Term, premises: Sequence[Term], verify_exact: Verifier
) -> Iterator[Term]:
    """Yield exact statements, each of which implies that one choice of values satisfies `statement` everywhere."""
    equations = statement.args if statement.op == Op.AND else (statement,)
    if has_complex_syntax(statement) or any(part.op != Op.EQ and has_rounded_numbers(part) for part in equations):
        return
    if statement.free_symbols <= _find_definitions(premises).keys():
        yield _build_overlap_condition(statement)
        return
    # The choice must not depend on the free symbols, so each rounded coefficient takes a constant of the claim.
    coefficients: list[Term] = []

    def record_coefficient(coefficient: Term) -> Term:
        coefficients.append(coefficient)
        return coefficient

    _replace_coefficients(statement, record_coefficient)
    coefficients = list(dict.fromkeys(coefficients))
    if len(coefficients) > _MAX_CANDIDATES:
        return
    ends = [end for node in coefficients for end in EnclosureBuilder(outer=False).enclose_scalar(node)]
    fractions = [build.number(end.value.limit_denominator(_MAX_DENOMINATOR)) for end in ends if end.op == Op.NUMBER]
    candidates = list(dict.fromkeys([*_collect_constants(statement), *fractions, *ends]))[:_MAX_CANDIDATES]
    choices = [
        [value for value in candidates if verify_exact(_build_overlap_condition(node.eq(value)), ()).verdict.holds]
        or [substitute_face_values(node)]
        for node in coefficients
    ]
    for values in islice(product(*choices), _MAX_WITNESSES):
        yield _replace_coefficients(statement, dict(zip(coefficients, values, strict=True)).__getitem__)


def _is_constant(node: Term) -> bool:
    return node.shape is None and not node.free_symbols and node.op not in (*build.CONDITIONS, Op.LAW, Op.RULE)


def _replace_coefficients(node: Term, get_value: Callable[[Term], Term]) -> Term:
    """Apply `get_value` to each maximal constant with rounded numbers in `node`, grouping the factors of a product."""
    if not has_rounded_numbers(node):
        return node
    if _is_constant(node):
        return get_value(node)
    if node.expansion is not None:
        return _replace_coefficients(node.expansion, get_value)
    args = node.args
    if node.op == Op.MUL and len(constants := tuple(filter(_is_constant, args))) > 1:
        args = (make_term(Op.MUL, constants), *(arg for arg in args if not _is_constant(arg)))
    return make_term(node.op, tuple(_replace_coefficients(arg, get_value) for arg in args), node.payload)


def _collect_constants(statement: Term) -> Iterator[Term]:
    """Yield the constant operands and the constant factors of the products in `statement`, at face value."""
    for node in walk_terms(*lower_formulas([substitute_face_values(statement)])):
        if node.free_symbols:
            constants = [arg for arg in node.args if _is_constant(arg) and arg not in (build.OO, build.TRUE)]
            for constant in [build.mul(*constants)] if node.op == Op.MUL else constants:
                yield from (constant, build.negate(constant))
