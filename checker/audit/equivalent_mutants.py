"""Edits that evidently cannot make a claim false. They are no test of it, so they are not listed as survivors."""

from functools import lru_cache

from checker.engine import verify
from checker.ir.build import ONE, ZERO
from checker.ir.mutations import Edit
from checker.ir.operators import Op
from checker.ir.terms import Term, term
from checker.ir.traversal import get_base_symbol, walk_terms

_SMALLER_SIDE = {Op.LT: 0, Op.LE: 0, Op.GT: 1, Op.GE: 1}


def is_harmless(relation: Term, side: Term, edit: Edit) -> bool:
    """`side` is the part of `relation` that the edit changes."""
    return edit.term in _allowed(relation, side) or _only_reorders(side, edit)


def _allowed(relation: Term, side: Term) -> list[Term]:
    """What the relation itself lets its side become."""
    others = [arg for arg in relation.args[:2] if arg is not side]
    scaled = [2 * side, side / 2]
    negated = side.args[0] if side.op == Op.NEG else -side
    enlarged = [*scaled, *(side * symbol for symbol in side.free_symbols if "positive" in symbol.declaration.facts)]
    powers = [side**2, ONE / side]
    match relation.op:
        case Op.PROPORTIONAL:
            constants = side.free_symbols.difference(map(get_base_symbol, relation.args[2].args))
            return [negated, *scaled, *(side * symbol for symbol in constants)]
        case Op.OFFSET:
            return [side + 1]
        case Op.SAME_OPTIMUM:
            return [side + 1, *scaled]
        case Op.FACT:
            return enlarged if "definite" in relation.label else []
        case Op.EQ if others == [ZERO]:
            return [negated, *scaled, *powers, *(side * symbol for symbol in side.free_symbols)]
        case Op.EQ if others == [ONE]:
            return powers
        case Op.LT | Op.LE | Op.GT | Op.GE:
            # A weaker bound: more on the larger side, or less on the smaller.
            is_smaller = relation.args[_SMALLER_SIDE[relation.op]] is side
            step = -1 if is_smaller else 1
            shifted = term(side.value + step) if side.op == Op.NUMBER else side + step
            return [shifted, *([*enlarged, *powers] if others == [ZERO] else [scaled[is_smaller]])]
    return []


def _only_reorders(side: Term, edit: Edit) -> bool:
    """It transposes a symmetric matrix, or turns the two factors of a trace."""
    part = edit.part
    if edit.kind == "transpose":
        before = set(walk_terms(side))
        turned = [node for node in walk_terms(edit.term) if node.op == Op.TRANSPOSE and node not in before]
        innermost = part if part.op == Op.TRANSPOSE else next((n for n in turned if n.args[0] in before), None)
        return innermost is not None and _is_symmetric(innermost.args[0])
    if edit.kind == "order" and part.op == Op.MUL and len(part.args) == 2:
        return any(node.op == Op.TRACE and node.args[0] is part for node in walk_terms(side))
    return edit.kind == "order" and part.op == Op.ENTRY and _is_symmetric(part.args[0])


@lru_cache(maxsize=256)
def _is_symmetric(matrix: Term) -> bool:
    """By the declarations alone: where it takes a premise, the survivor may show that the premise says too much."""
    return matrix.shape is not None and matrix.shape[0] is matrix.shape[1] and verify(matrix.T.eq(matrix)).verdict.holds
