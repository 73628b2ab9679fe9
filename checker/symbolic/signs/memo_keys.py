"""The memo tables that several modules of `signs` read or invalidate."""

from checker.ir.polynomials import Monomial
from checker.ir.terms import Term
from checker.symbolic.core.context import MemoKey
from checker.symbolic.signs.intervals import Interval

TERM_INTERVALS: MemoKey[Term, Interval] = MemoKey()
PENDING_TERMS: MemoKey[Term, Interval] = MemoKey()  # terms whose interval is being computed
MONOMIAL_INTERVALS: MemoKey[Monomial, Interval] = MemoKey()
