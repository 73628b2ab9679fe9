"""Reduces claims with antiderivatives, remainders and Dirac deltas to claims that both halves can decide."""

from collections.abc import Iterator

from checker.engine.calculus.antiderivatives import push_derivatives, reduce_antiderivatives
from checker.engine.calculus.dirac import reduce_distributions, sift_deltas
from checker.engine.calculus.remainders import reduce_remainders
from checker.engine.calculus.subgoals import Subgoal, contains_operation
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.terms import Term

_RESTRICTIONS = {
    Op.ANTIDERIVATIVE: "an integral without limits has no single value here; give the limits, or differentiate",
    Op.ORDER: "a remainder O(...) must be a term or a factor of one side of the claim",
    Op.DIRAC: "a Dirac delta must be a factor of an integrand, or of a term of an equation",
}


def reduce_calculus(statement: Term, given: tuple[Term, ...]) -> Iterator[Subgoal]:
    """Yield the subgoals of the lowered `statement`. They contain only core operations."""
    given = tuple(map(sift_deltas, given))
    for subgoal in _reduce_statement(sift_deltas(push_derivatives(statement), given), given):
        for op, reason in _RESTRICTIONS.items():
            if contains_operation(op, subgoal.statement, *subgoal.given):
                raise UnsupportedError(reason)
        yield subgoal


def _reduce_statement(statement: Term, given: tuple[Term, ...]) -> Iterator[Subgoal]:
    if statement.op == Op.AND:
        for conjunct in statement.args:
            yield from _reduce_statement(conjunct, given)
    elif statement.op in (Op.EQ, Op.LE, Op.GE) and contains_operation(Op.ORDER, statement):
        yield from reduce_remainders(statement, given)
    elif statement.op == Op.EQ and contains_operation(Op.ANTIDERIVATIVE, statement):
        yield reduce_antiderivatives(statement.args[0], statement.args[1], given)
    elif statement.op == Op.EQ and contains_operation(Op.DIRAC, statement):
        yield reduce_distributions(statement.args[0], statement.args[1], given)
    else:
        yield Subgoal(statement, given)
