"""Removes from a proof's method, steps and conditions the names that the engine made up."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.explanation.notations import find_internal_symbols
from checker.ir.operators import Op
from checker.ir.results import Proof
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols, walk_terms

_WORD = re.compile(r"[^\W\d]\w*(?:'+(?!s\b))?")
_GENERATED_NAME = re.compile(r"[b-z]|.*'|.*[_\d].*")  # a bound variable, a second point, or a table
_LOWERED_FORM = re.compile(r"\(-1\)\*|\*\(-1\)|-\(-|tr\([^()*]*\^T\*")  # a negation, or a quadratic form as a trace
_INDUCTION = re.compile(r"induction on ([^\s,]+)")


def remove_internal_names(proof: Proof, formulas: Sequence[Term]) -> Proof:
    """Return `proof` without the steps and conditions that are in lowered form, or that name a symbol which
    `formulas` do not show.
    """
    internal = find_internal_symbols(formulas)
    symbols = {*collect_symbols(*formulas), *(node for node in walk_terms(*formulas) if node.op == Op.SYMBOL)}
    own_words = {word for symbol in symbols - internal for word in _WORD.findall(symbol.declaration.name)}
    internal_words = {symbol.declaration.name for symbol in internal}

    def is_readable(text: str) -> bool:
        foreign_words = set(_WORD.findall(text)) - own_words
        is_indexed_table = any(f"{name}[" in text for name in internal_words)
        return (
            not is_indexed_table
            and not _LOWERED_FORM.search(text)
            and not any(word in internal_words or _GENERATED_NAME.fullmatch(word) for word in foreign_words)
        )

    return replace(
        proof,
        method=_INDUCTION.sub(lambda match: match[0] if is_readable(match[1]) else "induction", proof.method),
        steps=tuple(filter(is_readable, proof.steps)),
        conditions=tuple(filter(is_readable, proof.conditions)),
    )
