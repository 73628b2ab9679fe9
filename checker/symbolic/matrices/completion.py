"""Relations between words as rewriting rules, with a bounded completion in the manner of Buchberger and Mora.

Each rule is a sum of multiples of the relations, so it is true however early completion stops.
"""

import heapq
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from checker.symbolic.matrices.coefficients import Coefficient, multiply_coefficients
from checker.symbolic.matrices.words import Polynomial, Terms, WordAlgebra

_MAX_LEADING_WORD_LENGTH = 12
_MAX_RULE_TERMS = 40
_MAX_NEW_LETTERS = 16  # merging powers and Kronecker products can create letters without bound

type Consequence = Callable[[], Polynomial | None]


class RewriteSystem:
    def __init__(self, words: WordAlgebra) -> None:
        self.words = words
        self.rules: dict[str, Terms] = {}
        self.zero_scalars: dict[Coefficient, None] = {}  # scalars that the relations show to be zero
        self.version = 0
        self._pending: list[tuple[int, int, Consequence]] = []
        self._sequence_numbers = count()
        self._reduced: dict[str, Terms] = {}

    def add_relation(self, relation: Polynomial) -> None:
        if relation.terms:
            self._enqueue_consequence(0, lambda: relation)

    @property
    def is_complete(self) -> bool:
        return not self._pending

    def complete(self, rounds: int) -> None:
        """Turn up to `rounds` pending consequences into rules, the shortest first."""
        max_letter_count = len(self.words.letters) + _MAX_NEW_LETTERS
        while self._pending and (rounds > 0 or self._pending[0][0] == 0) and len(self.words.letters) < max_letter_count:
            rounds -= 1
            relation = heapq.heappop(self._pending)[2]()
            if relation is not None and not relation.is_scalar:
                self._add_rule(self.reduce(relation))
            elif relation is not None and relation.terms:
                self.zero_scalars[relation.value] = None

    def reduce(self, p: Polynomial) -> Polynomial:
        return p.with_terms(self._reduce_terms(p.terms)) if self.rules else p

    def find_matches(self, word: str) -> Iterator[tuple[str, Terms, str]]:
        """Yield (prefix, replacement, suffix) for each rule whose leading word occurs in `word`."""
        for leading_word, replacement in list(self.rules.items()):
            if (start := word.find(leading_word)) >= 0:
                yield word[:start], replacement, word[start + len(leading_word) :]

    def _reduce_terms(self, terms: Terms) -> Terms:
        return self.words.collect_terms(
            (reduced, multiply_coefficients(a, b))
            for word, a in terms.items()
            for reduced, b in self._reduce_word(word).items()
        )

    def _reduce_word(self, word: str) -> Terms:
        if word not in self._reduced:
            # Merging adjacent letters may undo a rule, so a recursive call returns the word unchanged.
            self._reduced[word] = {word: 1}
            if any(leading_word in word for leading_word in self.rules):
                self._reduced[word] = self._reduce_terms(self.words.multiply_between(*next(self.find_matches(word))))
        return self._reduced[word]

    def _enqueue_consequence(self, length: int, consequence: Consequence) -> None:
        heapq.heappush(self._pending, (length, next(self._sequence_numbers), consequence))

    def _add_rule(self, relation: Polynomial) -> None:
        words = self.words
        leading_word = self._select_leading_word(relation)
        if (
            not leading_word
            or leading_word in self.rules
            or len(leading_word) > _MAX_LEADING_WORD_LENGTH
            or len(relation.terms) > _MAX_RULE_TERMS
        ):
            return
        if not words.field.is_nonzero(relation.terms[leading_word]):
            return
        for other in [other for other in self.rules if leading_word in other]:
            self.add_relation(self._get_relation(other))
            del self.rules[other]
        rest = relation.with_terms({word: c for word, c in relation.terms.items() if word != leading_word})
        self.rules[leading_word] = words.scale(
            multiply_coefficients(-1, words.field.invert_value(relation.terms[leading_word])), rest
        ).terms
        self._reduced.clear()
        self.version += 1
        for other in self.rules:
            for left, right in dict.fromkeys(((leading_word, other), (other, leading_word))):
                for overlap_length in range(1, min(len(left), len(right))):
                    if left.endswith(right[:overlap_length]):
                        self._enqueue_consequence(
                            len(left) + len(right) - overlap_length,
                            partial(self._compute_critical_pair, left, right, overlap_length),
                        )
        words.ctx.consume_steps(10 * len(words.letters))
        for name in list(words.letters):
            if words.letters[leading_word[-1]].columns is words.letters[name].rows and words.merge_letters(
                leading_word[-1], name
            ):
                self._enqueue_consequence(
                    len(leading_word) + 1, partial(self._multiply_relation, "", leading_word, name)
                )
            if words.letters[name].columns is words.letters[leading_word[0]].rows and words.merge_letters(
                name, leading_word[0]
            ):
                self._enqueue_consequence(
                    len(leading_word) + 1, partial(self._multiply_relation, name, leading_word, "")
                )

    def _select_leading_word(self, relation: Polynomial) -> str:
        """Return the greatest word of `relation`. Among words with the same compound letters, prefer one without a
        rank-one cut, since a product can remove that cut.
        """
        words = self.words
        ranked = sorted(relation.terms, key=words.get_sort_key, reverse=True) or [""]
        for word in ranked:
            is_not_subword = not any(word in other for other in ranked if other != word)
            if (
                word
                and is_not_subword
                and words.find_rank_one_cut(word) is None
                and words.get_sort_key(word)[0] == words.get_sort_key(ranked[0])[0]
            ):
                return word
        return ranked[0]

    def _get_relation(self, leading_word: str) -> Polynomial:
        return self.words.from_word(leading_word).with_terms(
            {leading_word: 1, **{w: multiply_coefficients(-1, c) for w, c in self.rules[leading_word].items()}}
        )

    def _multiply_relation(self, left: str, leading_word: str, right: str) -> Polynomial | None:
        if leading_word not in self.rules:
            return None
        return self.words.from_word(left + leading_word + right).with_terms(
            self.words.multiply_between(left, self._get_relation(leading_word).terms, right)
        )

    def _compute_critical_pair(self, left: str, right: str, overlap_length: int) -> Polynomial | None:
        first, second = (
            self._multiply_relation("", left, right[overlap_length:]),
            self._multiply_relation(left[:-overlap_length], right, ""),
        )
        return None if first is None or second is None else self.words.subtract(first, second)
