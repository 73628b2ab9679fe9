"""The interface through which a rule calls the rules of a higher layer. `prover.py` supplies the implementations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic.core.sign import Sign

type Rule[Context, Result] = Callable[[Term, Context], Result]


class StatementProver[Context](NamedTuple):
    prove: Rule[Context, bool]
    default_method: str  # reported if no rule records a method name


@dataclass(frozen=True)
class RuleRegistry[Context]:
    """Rules by purpose, available as `Context.rules`. The context type is a parameter to avoid an import cycle."""

    provers: Mapping[Op, StatementProver[Context]]  # by the statement's operation; the default is `prove_inequality`
    evaluators: Mapping[Op, Rule[Context, Term | None]]  # the closed form of a node, or None
    is_nonnegative: Rule[Context, bool]
    simplify: Rule[Context, Term]
    simplify_matrix: Rule[Context, Term]
    prove_inequality: Rule[Context, bool]
    prove_sign: Callable[[Term, Context, Sign, int], Sign]  # (difference, ctx, target_sign, max_depth)
