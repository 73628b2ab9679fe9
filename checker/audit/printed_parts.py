"""The parts of a claim that come from the page, which mutation and repair edit."""

from dataclasses import replace

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import replace_args, resolve_errata
from checker.language.derivation import Assertion


def find_printed_parts(assertion: Assertion) -> list[tuple[tuple[int, ...], Term]]:
    """Return the parts of the corrected statement of `assertion` that come from the page, with their paths from the
    root.
    """
    return _find_parts(resolve_errata(assertion.statement), ())


def _find_parts(node: Term, path: tuple[int, ...]) -> list[tuple[tuple[int, ...], Term]]:
    def visit_children(*indices: int) -> list[tuple[tuple[int, ...], Term]]:
        return [part for index in indices for part in _find_parts(node.args[index], (*path, index))]

    match node.op:
        case Op.AND | Op.OR:
            return visit_children(*range(len(node.args)))
        case Op.IFF | Op.IMPLIES | Op.WITNESS:
            return visit_children(1)
        case Op.FORALL | Op.NOT | Op.FACT | Op.RULE:
            return visit_children(0)
        case Op.OPTIMUM | Op.ASSIGNMENT:
            return visit_children(*range(2 if node.op == Op.OPTIMUM else 1, len(node.args), 2))
        case Op.NOTATION if node.expansion is not None and node.expansion.op == Op.AND:
            return visit_children(0)
        case Op.EQ | Op.NE | Op.LT | Op.LE | Op.GT | Op.GE | Op.PROPORTIONAL | Op.OFFSET | Op.SAME_OPTIMUM:
            # Against a bare 0 or 1, the page's content is on the left.
            is_constant = node.args[1].op == Op.NUMBER and node.args[1].value in (0, 1)
            return [((*path, index), node.args[index]) for index in ((1, 0) if is_constant else (1,))]
    return [(path, node)]


def replace_part(assertion: Assertion, path: tuple[int, ...], part: Term) -> Assertion:
    """Return the corrected `assertion` with `part` at `path`."""

    def replace_at_path(node: Term, rest: tuple[int, ...]) -> Term:
        return (
            replace_args(node, (replace_at_path(a, rest[1:]) if i == rest[0] else a for i, a in enumerate(node.args)))
            if rest
            else part
        )

    given = tuple(resolve_errata(premise) for premise in assertion.given)
    return replace(assertion, statement=replace_at_path(resolve_errata(assertion.statement), path), given=given)
