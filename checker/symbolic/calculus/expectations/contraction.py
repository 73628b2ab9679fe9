"""Conversion of a polynomial in a random vector or matrix to index notation, and back to matrices.

A monomial is a product of links, each a matrix with a row label and a column label. An integer label occurs twice
and is summed over. A term as a label selects one row or column. ROW and COLUMN are the indices of the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, product

from checker.ir.build import ONE, mul
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute
from checker.symbolic.calculus.continuity import is_finite
from checker.symbolic.calculus.power_products import get_small_natural
from checker.symbolic.core.context import Context

type Label = int | str | Term
type Link = tuple[Label, Term, Label]
ROW, COLUMN = "row", "column"


@dataclass(frozen=True)
class Monomial:
    scalars: tuple[Term, ...] = ()
    links: tuple[Link, ...] = ()  # free of the variable
    random: tuple[Link, ...] = ()  # the variable, and functions of it that are no sums or products
    sums: tuple[tuple[Term, Term, Term], ...] = ()  # index, low and high, the outermost first

    def __mul__(self, other: Monomial) -> Monomial:
        return Monomial(
            self.scalars + other.scalars, self.links + other.links, self.random + other.random, self.sums + other.sums
        )


class IndexConverter:
    """Converts a term to monomials in `x`. A subterm that depends on `x` and is no sum or product stays one factor."""

    def __init__(self, x: Term, surroundings: Term, ctx: Context) -> None:
        self.x, self.ctx = x, ctx
        self.labels = count()
        self.reserved_terms = [surroundings, x]

    def expand_monomials(self, body: Term) -> list[Monomial]:
        rows, columns = get_dimensions(body)
        return self._convert_node(body, ONE if is_one(rows) else ROW, ONE if is_one(columns) else COLUMN)

    def _convert_node(self, node: Term, row: Label, column: Label) -> list[Monomial]:
        self.ctx.consume_steps()
        if self.x not in node.free_symbols:
            return [Monomial((node,)) if node.shape is None else Monomial(links=((row, node, column),))]
        match node.op:
            case Op.ADD:
                return [monomial for part in node.args for monomial in self._convert_node(part, row, column)]
            case Op.MUL:
                return self._multiply_factors([self._convert_node(part, row, column) for part in node.args])
            case Op.MATMUL:
                labels = [row, *(self._create_label(get_dimensions(part)[1]) for part in node.args[:-1]), column]
                return self._multiply_factors(
                    [self._convert_node(part, *labels[i : i + 2]) for i, part in enumerate(node.args)]
                )
            case Op.TRANSPOSE:
                return self._convert_node(node.args[0], column, row)
            case Op.TRACE:
                label = self._create_label(get_dimensions(node.args[0])[0])
                return self._convert_node(node.args[0], label, label)
            case Op.ENTRY if all(self.x not in index_term.free_symbols for index_term in node.args[1:]):
                return self._convert_node(node.args[0], node.args[1], node.args[2])
            case Op.POW if node.shape is None and (order := get_small_natural(node.args[1])) is not None:
                return self._multiply_factors([self._convert_node(node.args[0], ONE, ONE) for _ in range(order)])
            case Op.POW if get_small_natural(node.args[1]):
                return self._convert_node(make_term(Op.MATMUL, (node.args[0],) * int(node.args[1].value)), row, column)
            case Op.SUM if all(is_finite(end) and self.x not in end.free_symbols for end in node.args[2:]):
                body, index, low, high = node.args
                renamed = make_fresh_variable(index, *self.reserved_terms)
                self.reserved_terms.append(renamed)
                binder = Monomial(sums=((renamed, low, high),))
                return [
                    binder * monomial
                    for monomial in self._convert_node(substitute(body, {index: renamed}), row, column)
                ]
        return [Monomial(random=((row, node, column),))]

    def _create_label(self, size: Term) -> Label:
        return ONE if is_one(size) else next(self.labels)

    def _multiply_factors(self, factors: list[list[Monomial]]) -> list[Monomial]:
        monomials = [Monomial()]
        for factor in factors:
            self.ctx.consume_steps(len(monomials) * len(factor))
            monomials = [left * right for left, right in product(monomials, factor)]
        return monomials


def build_monomial_term(monomial: Monomial, weight: Term, links: tuple[Link, ...]) -> Term:
    """Return `monomial` as a term, with `weight` and `links` replacing its random part."""
    scalars, left, right = [*monomial.scalars, weight], [], []
    for first, word, last in _join_links([*monomial.links, *links]):
        if first == COLUMN or last == ROW:
            first, word, last = _transpose_chain(first, word, last)
        matrix = word[0] if len(word) == 1 else make_term(Op.MATMUL, word)
        rows, columns = get_dimensions(word[0])[0], get_dimensions(word[-1])[1]
        if first == ROW:
            is_full_width = last == COLUMN or is_one(columns)
            left.append(matrix if is_full_width else make_term(Op.SLICE, (matrix, ONE, rows, _get_index(last), ONE)))
        elif last == COLUMN:
            right.append(
                matrix if is_one(rows) else make_term(Op.SLICE, (matrix, _get_index(first), ONE, ONE, columns))
            )
        elif isinstance(first, int) or (is_one(rows) and is_one(columns)):
            scalars.append(make_term(Op.TRACE, (matrix,)))
        else:
            scalars.append(make_term(Op.ENTRY, (matrix, _get_index(first), _get_index(last))))
    term = mul(*scalars, *left, *right)
    for index, low, high in reversed(monomial.sums):
        term = make_term(Op.SUM, (term, index, low, high))
    return term


def _get_index(label: Label) -> Term:
    assert isinstance(label, Term)
    return label


def _transpose_chain(first: Label, word: tuple[Term, ...], last: Label) -> tuple[Label, tuple[Term, ...], Label]:
    return last, tuple(part.args[0] if part.op == Op.TRANSPOSE else part.T for part in reversed(word)), first


def _join_links(links: list[Link]) -> Iterator[tuple[Label, tuple[Term, ...], Label]]:
    """Join the `links` that share an integer label. A closed chain has that label at both ends."""
    chains = [(first, matrix.args if matrix.op == Op.MATMUL else (matrix,), last) for first, matrix, last in links]
    while chains:
        first, word, last = chains.pop()
        if not isinstance(last, int):
            first, word, last = _transpose_chain(first, word, last)
        if not isinstance(last, int) or first == last:
            yield first, word, last
            continue
        other = chains.pop(next(i for i, chain in enumerate(chains) if last in (chain[0], chain[2])))
        _, other_word, end = other if other[0] == last else _transpose_chain(*other)
        chains.append((first, word + other_word, end))
