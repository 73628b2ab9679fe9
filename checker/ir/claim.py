"""A claim as the two halves of the engine receive it."""

from dataclasses import dataclass

from checker.ir.terms import Term


@dataclass(frozen=True)
class Claim:
    """The statement holds wherever the declarations and the premises allow and both of its sides are defined.

    Its terms are lowered: they hold core operations only, and are well-formed. A bound variable has a level
    above 0 and no fact but `integer`, so all that is known of it is the range of its binder.
    """

    statement: Term
    given: tuple[Term, ...] = ()

    @property
    def seed(self) -> int:
        return hash((self.statement.stable_hash, *(premise.stable_hash for premise in self.given)))
