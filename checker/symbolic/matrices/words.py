"""Polynomials in words, whose letters are matrices that do not commute.

A word is a string with one character per letter. A rank-one cut is a position in it where the size is 1, as between
u and v' in A u v' B. A word has at most one: the part between two such positions is a scalar, and moves into the
coefficient.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from checker.ir import build
from checker.ir.build import ONE
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term
from checker.symbolic.core.context import Context
from checker.symbolic.matrices import constructors
from checker.symbolic.matrices.coefficients import Coefficient, Field, multiply_coefficients, to_term

type Terms = dict[str, Coefficient]
type PolynomialKey = tuple[Term, frozenset[tuple[str, Coefficient]]]
type Rank = tuple[int, int]
type Order = tuple[list[Rank], int, list[Rank]]


@dataclass(frozen=True, slots=True, eq=False)
class Polynomial:
    """The empty word is the identity, and a scalar is 1 by 1."""

    rows: Term
    columns: Term
    terms: Terms

    @property
    def is_scalar(self) -> bool:
        return self.rows is ONE and self.columns is ONE

    @property
    def value(self) -> Coefficient:
        return self.terms.get("", 0)

    @property
    def key(self) -> PolynomialKey:
        return self.rows, frozenset(self.terms.items())

    def with_terms(self, terms: Terms) -> Polynomial:
        return Polynomial(self.rows, self.columns, terms)


@dataclass(frozen=True, slots=True, eq=False)
class Letter:
    term: Term
    rows: Term
    columns: Term
    facts: frozenset[str]
    base: Polynomial | None  # of an inverse or a power
    is_compound: bool  # its base is not one letter; rewriting eliminates it even if the word grows
    rank: Rank


def make_constant(value: Coefficient, size: Term = ONE) -> Polynomial:
    return Polynomial(size, size, {} if value == 0 else {"": value})


class WordAlgebra:
    """Polynomial arithmetic. A subclass defines how adjacent letters merge, and the transposes and traces."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.field = Field(ctx)
        self.letters: dict[str, Letter] = {}
        self.names: dict[Term, str] = {}
        self._rank_one_cuts: dict[str, int | None] = {"": None}
        self._orders: dict[str, Order] = {}

    def merge_letters(self, left: str, right: str) -> Polynomial | None:
        raise NotImplementedError

    def compute_cyclic_trace(self, word: str) -> Coefficient:
        raise NotImplementedError

    def transpose_letter(self, letter: str) -> Polynomial:
        raise NotImplementedError

    def make_letter(self, term: Term, facts: Iterable[str] = (), base: Polynomial | None = None) -> Polynomial:
        if term not in self.names:
            self.names[term] = name = chr(0x4E00 + len(self.letters))
            is_compound = base is not None and [len(word) for word in base.terms] != [1]
            self.letters[name] = Letter(
                term, *get_dimensions(term), frozenset(facts), base, is_compound, (term.node_count, term.stable_hash)
            )
        return self.from_word(self.names[term])

    def from_word(self, word: str, size: Term = ONE) -> Polynomial:
        """Return `word` as a polynomial. `size` is used only for the empty word."""
        if not word:
            return make_constant(1, size)
        return Polynomial(self.letters[word[0]].rows, self.letters[word[-1]].columns, {word: 1})

    def get_sort_key(self, word: str) -> Order:
        """A well-order that is compatible with products: by compound letters, then by length, then lexicographic."""
        if word not in self._orders:
            letters = [self.letters[name] for name in word]
            compound_ranks = sorted((letter.rank for letter in letters if letter.is_compound), reverse=True)
            self._orders[word] = compound_ranks, len(word), [letter.rank for letter in letters]
        return self._orders[word]

    def find_cuts(self, word: str, size: Term) -> list[int]:
        """Return the positions in `word`, including its ends, at which the size is `size`."""
        sizes = [self.letters[name].rows for name in word] + [self.letters[name].columns for name in word[-1:]]
        return [position for position, cut_size in enumerate(sizes) if cut_size is size]

    def find_rank_one_cut(self, word: str) -> int | None:
        if word not in self._rank_one_cuts:
            self._rank_one_cuts[word] = next(iter(self.find_cuts(word, ONE)), None)
        return self._rank_one_cuts[word]

    def collect_terms(self, summands: Iterable[tuple[str, Coefficient]]) -> Terms:
        grouped: dict[str, list[Coefficient]] = {}
        for word, coefficient in summands:
            grouped.setdefault(word, []).append(coefficient)
        self.ctx.consume_steps(len(grouped))
        totals = ((word, self.field.sum_values(coefficients)) for word, coefficients in grouped.items())
        return {word: total for word, total in totals if total != 0}

    def multiply_words(self, left: str, right: str) -> Terms:
        if not left or not right:
            return {left + right: 1}
        merged = self.merge_letters(left[-1], right[0])
        if merged is not None:
            return self.multiply_between(left[:-1], merged.terms, right[1:])
        start, end = self.find_rank_one_cut(left), self.find_rank_one_cut(right)
        if start is None or end is None or start == len(left):
            return {left + right: 1}
        return self.multiply_between(
            left[:start], make_constant(self.compute_cyclic_trace(left[start:] + right[:end])).terms, right[end:]
        )

    def multiply_between(self, left: str, middle: Terms, right: str) -> Terms:
        return self.collect_terms(
            (joined, multiply_coefficients(multiply_coefficients(a, b), c))
            for word, a in middle.items()
            for prefix, b in self.multiply_words(left, word).items()
            for joined, c in self.multiply_words(prefix, right).items()
        )

    def add(self, *summands: Polynomial) -> Polynomial:
        return summands[0].with_terms(
            self.collect_terms(item for summand in summands for item in summand.terms.items())
        )

    def subtract(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.add(a, b.with_terms({word: multiply_coefficients(-1, c) for word, c in b.terms.items()}))

    def scale(self, factor: Coefficient, p: Polynomial) -> Polynomial:
        return (
            p
            if factor == 1
            else p.with_terms(
                self.collect_terms((word, multiply_coefficients(factor, c)) for word, c in p.terms.items())
            )
        )

    def multiply(self, p: Polynomial, *others: Polynomial) -> Polynomial:
        for q in others:
            if p.is_scalar or q.is_scalar:
                p = self.scale(p.value, q) if p.is_scalar else self.scale(q.value, p)
                continue
            self.ctx.consume_steps(len(p.terms) * len(q.terms))
            summands = (
                (word, multiply_coefficients(multiply_coefficients(a, b), c))
                for left, a in p.terms.items()
                for right, b in q.terms.items()
                for word, c in self.multiply_words(left, right).items()
            )
            p = Polynomial(p.rows, q.columns, self.collect_terms(summands))
        return p

    def transpose(self, p: Polynomial) -> Polynomial:
        summands = (
            (transposed_word, multiply_coefficients(a, b))
            for word, a in p.terms.items()
            for transposed_word, b in (
                self.multiply(*map(self.transpose_letter, reversed(word))).terms if word else {"": 1}
            ).items()
        )
        return Polynomial(p.columns, p.rows, self.collect_terms(summands))

    def word_to_term(self, word: str, size: Term = ONE) -> Term:
        return build.mul(*(self.letters[name].term for name in word)) if word else constructors.identity(size)

    def to_term(self, p: Polynomial) -> Term:
        summands = [
            build.mul(to_term(p.terms[w]), self.word_to_term(w, p.rows)) for w in sorted(p.terms, key=self.get_sort_key)
        ]
        return build.add(*summands) if summands else constructors.zeros(p.rows, p.columns)
