"""Explains a proved claim in a few rows, in the claim's own symbols. Nothing here affects a verdict.

`statements.py` selects the rows for each kind of statement, `chains.py` derives one side from the other, and the
engine verifies each row against the one before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from checker.engine import convert_formulas
from checker.ir.operators import Op
from checker.ir.results import Proof, ProofRow, Result, Verdict
from checker.ir.traversal import walk_terms
lazy from checker.explanation.internal_names import remove_internal_names
lazy from checker.explanation.rows import build_rows


@dataclass(frozen=True)
class _LazyRows:
    claim: Any  # a term or a SymPy relation, like each of `given`
    given: tuple[Any, ...]
    is_persistent: bool = True

    def __call__(self) -> tuple[ProofRow, ...]:
        statement, *given = convert_formulas(self.claim, self.given)
        return build_rows(statement, given)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling replaces a notation by its expansion, so the rows of a claim with notations are built first."""
        if not self.is_persistent:
            return tuple, ()
        formulas = convert_formulas(self.claim, self.given)  # SymPy would evaluate a relation when it is unpickled
        if any(node.op == Op.NOTATION for node in walk_terms(*formulas)):
            return tuple, (self(),)
        return _LazyRows, (formulas[0], tuple(formulas[1:]))


def attach_rows(result: Result, claim: Any, given: Sequence[Any], *, is_persistent: bool = True) -> Result:
    """Return `result` with a proof whose `rows` are built from `claim` and `given` on first access.

    Unless `is_persistent`, a pickled copy has no rows, so that a cache entry holds no terms.
    """
    if result.verdict != Verdict.PROVED or result.proof is None:
        return result
    proof = result.proof
    if proof.steps or proof.conditions or "induction on" in proof.method:
        proof = remove_internal_names(proof, convert_formulas(claim, given))
    return replace(result, proof=replace(proof, row_source=_LazyRows(claim, tuple(given), is_persistent)))


def _concatenate_rows(proofs: Sequence[Proof]) -> tuple[ProofRow, ...]:
    return tuple(row for proof in proofs for row in proof.rows)


def attach_joined_rows(result: Result, parts: Sequence[Result]) -> Result:
    """Return `result`, which combines `parts`, with a proof that has the rows of all their proofs."""
    if result.verdict != Verdict.PROVED or result.proof is None:
        return result
    row_source = partial(_concatenate_rows, [part.proof for part in parts if part.proof])
    return replace(result, proof=replace(result.proof, row_source=row_source))
