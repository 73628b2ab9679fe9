"""What all parts of one lowering share: its inputs, and the guesses and the alternatives that they record."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from checker.diagnostics import Location
from checker.notes.binding.symbols import SymbolTable
from checker.notes.lowering.records import Guess, GuessCode, Interpretation
from checker.notes.syntax.tree import Node, NodeKind


@dataclass
class LoweringContext:
    symbols: SymbolTable
    interpretation: Interpretation
    may_depend_on_signs: bool = True  # False if the relation is a rational identity, which no sign can change
    guesses: dict[Guess, None] = field(default_factory=dict)
    alternatives: dict[Interpretation, int] = field(default_factory=dict)  # each with its rank
    used_locations: dict[Location, None] = field(default_factory=dict)

    @cached_property
    def defined_heads(self) -> frozenset[Node]:
        """The names of the functions that the document defines."""
        subjects = (definition.subject for definition in self.symbols.definitions)
        return frozenset(subject.args[0] for subject in subjects if subject.op == NodeKind.APPLY)

    def record_guess(
        self,
        code: GuessCode,
        description: str,
        node: Node | None = None,
        *,
        can_confirm: bool = True,
        can_refute: bool = True,
    ) -> None:
        self.guesses[Guess(code, description, node, can_confirm, can_refute)] = None

    def offer_alternative(self, rank: int, **changes: Any) -> None:
        """Offer the interpretation with `changes`. A lower `rank` is more likely."""
        if (alternative := replace(self.interpretation, **changes)) != self.interpretation:
            self.alternatives.setdefault(alternative, rank)
