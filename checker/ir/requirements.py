"""A condition that one operation of a formula needs in order to have a value."""

from dataclasses import dataclass

from checker.ir.terms import Term


@dataclass(frozen=True)
class Requirement:
    premise: Term  # the condition as an author would state it, with a quantifier for each enclosing sum
    violation: Term  # its negation at one value of each bound variable
    guards: tuple[Term, ...] = ()  # the conditions of the branches in which the operation is evaluated
    is_pole: bool = False  # the violation is an equation, which usually holds at isolated points only
    source: Term | None = None  # `premise` before a sample value replaced an integration variable in it

    def __str__(self) -> str:
        return str(self.premise if self.source is None else self.source)
