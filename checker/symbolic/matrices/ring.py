"""The matrices of one context: their letters, their rewrite rules, and the cached conversions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from checker.ir.build import MINUS_OO, ONE, OO, TRUE
from checker.ir.operators import SPECTRAL_SCALARS, Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, get_bound_variables, get_integer_value
from checker.ir.traversal import replace_args
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.matrices import (
    adjacent_factors,
    conversion,
    determinants,
    exponentials,
    inverses,
    premises,
    spectra,
    sums,
    traces,
)
from checker.symbolic.matrices.coefficients import Coefficient, to_term
from checker.symbolic.matrices.completion import RewriteSystem
from checker.symbolic.matrices.words import Polynomial, PolynomialKey, WordAlgebra
from checker.symbolic.normal import evaluators

_PREMISE_ROUNDS = 20
_OPAQUE = (Op.DERIVATIVE, Op.AT, Op.LIMIT, Op.RULE, Op.LAW)
_RING: MemoKey[None, Ring] = MemoKey()
_KEEPS_SUMS: MemoKey[None, bool] = MemoKey()
_HAS_MATRICES: MemoKey[Term, bool] = MemoKey()


@dataclass
class RingCache:
    """The memoised results of one ring. A dictionary of None serves as an ordered set."""

    polynomials: dict[Term, Polynomial] = field(default_factory=dict)
    rewritten: dict[Term, Term] = field(default_factory=dict)
    active_definitions: dict[Term, None] = field(default_factory=dict)
    inverses: dict[PolynomialKey, Polynomial] = field(default_factory=dict)
    invertible: dict[PolynomialKey, None] = field(default_factory=dict)
    registered_inverses: dict[Term, None] = field(default_factory=dict)
    determinants: dict[PolynomialKey, Term] = field(default_factory=dict)
    related_determinants: dict[PolynomialKey, Term] = field(default_factory=dict)
    determinant_factors: dict[PolynomialKey, tuple[Polynomial, Term]] = field(default_factory=dict)
    cyclic_traces: dict[tuple[str, int], Coefficient] = field(default_factory=dict)
    atom_versions: dict[Term, int] = field(default_factory=dict)  # the version of the rules that left each irreducible


class Ring(WordAlgebra):
    """Its normal forms depend only on the context, so that the scalar normal form can use them as atoms."""

    uses_completion = False

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.distributes_traces = _distributes_traces(ctx)
        self.rules = RewriteSystem(self)
        self.premises = premises.Premises(ctx)
        self.cache = RingCache()
        self._merged_pairs: dict[str, Polynomial | None] = {}
        self._transposes: dict[str, Polynomial] = {}

    @staticmethod
    def for_context(ctx: Context) -> Ring:
        memo = ctx.get_memo(_RING)
        if not memo:
            memo[None] = ring = Ring(ctx)
            ring.process_equations()
        return memo[None]

    def process_equations(self) -> None:
        """Turn the pending equations of the premises into rewrite rules."""
        if self.premises.equations:
            while self.premises.equations:
                self.add_relation(self.convert(self.premises.equations.pop(0)))
            self.rules.complete(_PREMISE_ROUNDS)

    def add_relation(self, relation: Polynomial) -> None:
        self.rules.add_relation(relation)
        self.rules.add_relation(self.transpose(relation))

    def convert(self, node: Term) -> Polynomial:
        cache = self.cache.polynomials
        if node not in cache:
            self.ctx.consume_steps(2)
            cache[node] = conversion.convert_term(self, node)
        return cache[node]

    def reduce(self, p: Polynomial) -> Polynomial:
        return self.rules.reduce(p)

    def simplify(self, node: Term) -> Term:
        p = self.convert(node)
        self.process_equations()
        return self.to_term(self.reduce(p))

    def to_coefficient(self, node: Term) -> Coefficient:
        return self.field.normalize(node)

    def evaluate_scalar(self, node: Term) -> Coefficient:
        """Return the value of `node`, a scalar function of a matrix, not yet in the scalar normal form."""
        if node.op in SPECTRAL_SCALARS:
            return spectra.convert_spectral_scalar(self, node)
        return (
            determinants.convert_determinant(self, node.args[0])
            if node.op == Op.DET
            else traces.convert_trace_or_entry(self, node)
        )

    def enter_binder(self, binder: Term) -> Ring:
        return Ring.for_context(get_body_context(self.ctx, binder))

    def merge_letters(self, left: str, right: str) -> Polynomial | None:
        key = left + right
        if key not in self._merged_pairs:
            self._merged_pairs[key] = None
            self._merged_pairs[key] = adjacent_factors.merge_letters(self, left, right)
        return self._merged_pairs[key]

    def transpose_letter(self, letter: str) -> Polynomial:
        if letter not in self._transposes:
            self._transposes[letter] = conversion.transpose_letter(self, letter)
        return self._transposes[letter]

    def compute_cyclic_trace(self, word: str) -> Coefficient:
        return traces.compute_cyclic_trace(self, word)


class CompletedRing(Ring):
    """A ring for one formula. It assumes that each inverse in the formula exists, and completes the relations."""

    uses_completion = True

    def __init__(self, ctx: Context, rounds: int, defined_inverses: Iterable[Term] = ()) -> None:
        super().__init__(ctx)
        self.rounds = rounds
        self.defined_inverses = dict.fromkeys(defined_inverses)
        self.children: dict[int, CompletedRing] = {}

    def register_formulas(self, *formulas: Term) -> None:
        """Convert the inverses in `formulas` before any is used, so that the same rules apply to all their subterms."""
        self.defined_inverses.update(
            dict.fromkeys(inverses.find_defined_inverses(*formulas, *self.premises.defined_matrices))
        )
        pending = sorted(
            self.defined_inverses.keys() - self.cache.registered_inverses.keys(),
            key=lambda n: (n.node_count, n.stable_hash),
        )
        self.cache.registered_inverses.update(dict.fromkeys(pending))
        for node in pending:
            inverses.record_invertible(self, self.convert(node.args[0]))
            self.transpose(self.convert(node))
        for formula in formulas:
            premises.instantiate_premises(self, formula)
        while self.premises.equations:
            relation = self.convert(self.premises.equations.pop(0))
            inverses.add_inverse_letters(self, relation)
            self.add_relation(relation)
        functions = [node for node in inverses.walk_unconditional_terms(*formulas) if _is_matrix_function(node)]
        words = [word for p in map(self.convert, functions) for q in (p, self.transpose(p)) for word in q.terms]
        self.complete()
        if words:
            exponentials.add_intertwining_relations(self, "".join(words))
            self.complete()
        # The larger determinants are then written in terms of the smaller.
        determinant_nodes = [node for node in inverses.walk_unconditional_terms(*formulas) if node.op == Op.DET]
        for node in sorted(
            determinant_nodes,
            key=lambda node: (determinants.count_letters(self.convert(node.args[0])), node.stable_hash),
        ):
            self.rewrite(node)

    def complete(self) -> None:
        if not self.rules.is_complete:
            self.rules.complete(self.rounds)
            for table in (self.cache.polynomials, self.cache.rewritten, self.cache.determinants):
                table.clear()

    def process_equations(self) -> None:
        if self.premises.equations:
            self.register_formulas()

    def enter_binder(self, binder: Term) -> CompletedRing:
        return self._get_child(get_body_context(self.ctx, binder), binder.args[0], get_bound_variables(binder))

    def _get_child(self, ctx: Context, body: Term, bound_variables: tuple[Term, ...] = ()) -> CompletedRing:
        if id(ctx) not in self.children:
            inherited = [
                node
                for node in self.defined_inverses
                if node.free_symbols.isdisjoint(bound_variables) and not premises.has_binder(node)
            ]
            self.children[id(ctx)] = CompletedRing(ctx, self.rounds, inherited)
        self.children[id(ctx)].register_formulas(body)
        return self.children[id(ctx)]

    def to_coefficient(self, node: Term) -> Coefficient:
        return self.field.normalize(self.rewrite(node))

    def rewrite(self, node: Term) -> Term:
        """Return `node` with all matrices in it reduced."""
        if (
            node.op == Op.LIMIT
            and (value := evaluators.evaluate_node(node, self.ctx)) is not None
            and value.op != Op.LIMIT
        ):
            node = value
        if not has_matrices(node, self.ctx) or node.op in _OPAQUE or node.op == Op.SYMBOL and node.shape is None:
            return node
        cache = self.cache.rewritten
        if node not in cache:
            cache[node] = self._rewrite_uncached(node)
        return cache[node]

    def _rewrite_uncached(self, node: Term) -> Term:
        if node.op == Op.SYMBOL and (node.declaration.axes or node.declaration.arity):
            return node
        if node.shape is not None:
            return self.simplify(node)
        if node.op in (Op.TRACE, Op.DET, Op.ENTRY, *SPECTRAL_SCALARS):
            return to_term(self.evaluate_scalar(node))
        if node.op in sums.LINEAR:
            return to_term(sums.convert_binder(self, node).value)
        if get_bound_variables(node):
            return replace_args(node, (self.enter_binder(node).rewrite(node.args[0]), *node.args[1:]))
        if node.op == Op.PIECEWISE:
            parts = list(node.args)
            for position in range(0, len(parts), 2):
                case = self.ctx.with_assumptions(*map(negate_condition, node.args[1:position:2]), parts[position + 1])
                parts[position] = self._get_child(case, parts[position]).rewrite(parts[position])
            return replace_args(node, parts)
        return replace_args(node, map(self.rewrite, node.args))


def _is_matrix_function(node: Term) -> bool:
    if node.op == Op.POW:
        return node.shape is not None and get_integer_value(node.args[1]) is None
    return node.op in (*exponentials.FUNCTIONS, Op.PSEUDO_INVERSE)


def disable_trace_distribution(ctx: Context) -> Context:
    """Return a copy of `ctx` in which a trace does not move into the sums in its word, so that rules can match them."""
    child = ctx.with_assumptions(TRUE)
    child.get_memo(_KEEPS_SUMS)[None] = True
    return child


def _distributes_traces(ctx: Context | None) -> bool:
    return ctx is None or (not ctx.get_memo(_KEEPS_SUMS) and _distributes_traces(ctx.parent))


def get_body_context(ctx: Context, binder: Term) -> Context:
    args = binder.args
    if binder.op == Op.TABULATE:
        return ctx.enter_binder(args[1], ONE, args[3]).enter_binder(args[2], ONE, args[4])
    return ctx.enter_binder(args[1], *(args[2:] if len(args) == 4 else (MINUS_OO, OO)))


def has_matrices(node: Term, ctx: Context) -> bool:
    if node.shape is not None or not node.args:
        return node.shape is not None
    cache = ctx.get_memo(_HAS_MATRICES)
    if node not in cache:
        cache[node] = any(has_matrices(arg, ctx) for arg in node.args)
    return cache[node]
