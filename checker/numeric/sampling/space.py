"""The sample space of a claim: its symbols in dependency order, with their ranges and definitions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod

from flint import arb, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.relations import REVERSED_INEQUALITIES
from checker.ir.terms import MATRIX_FACTS, Declaration, Term, make_term
from checker.ir.traversal import collect_symbols, get_base_symbol, get_declared_terms, walk_terms
from checker.numeric.analysis.structure import is_infinite
from checker.numeric.errors import MemberIndexError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.conditions import assess_condition
from checker.numeric.evaluation.evaluator import Evaluator, LazyFamily
from checker.numeric.evaluation.values import ONE, ZERO, Value, compute_power, compute_reciprocal, round_to_bits
from checker.numeric.sampling import ranges, structured
from checker.numeric.sampling.declarations import generate_declared_conditions
from checker.numeric.sampling.points import InfeasiblePointError, Point, Slot
from checker.numeric.sampling.ranges import Range
from checker.numeric.sampling.recurrences import Bound, Recurrences, unroll_quantifiers

RANGE_BINDERS = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
_ROTATIONS = {"orthogonal", "orthonormal"}
_READ_COST = 10


@dataclass(frozen=True)
class Definition:
    """A premise that gives a symbol, or some members of a family, in terms of other symbols."""

    premise: Term
    side: int  # of the equation, that holds the defined symbol


def _strip_quantifiers(premise: Term) -> Term:
    while premise.op == Op.FORALL:
        premise = premise.args[0]
    return premise


def _copy_quantifiers(premise: Term, condition: Term) -> Term:
    """Return `condition` under the quantifiers of `premise`."""
    if premise.op != Op.FORALL:
        return condition
    return make_term(Op.FORALL, (_copy_quantifiers(premise.args[0], condition), *premise.args[1:]))


class SampleSpace:
    def __init__(self, evaluator: Evaluator, statement: Term, given: Sequence[Term], defining: bool = True) -> None:
        self.evaluator, self.given = evaluator, given
        self.allows_out_of_range = False  # whether a family has members beyond its declared length
        self.coefficients: set[Term] = set()  # of uninterpreted functions
        self.has_inexact = any(node.op == Op.INEXACT for node in evaluator.nodes)
        symbols = collect_symbols(statement, *given)
        self.facts = {symbol: set(symbol.declaration.facts) for symbol in symbols}
        self.dependencies = {s: {t for size in get_declared_terms(s) for t in size.free_symbols} for s in symbols}
        self.definitions: dict[Term, list[Definition]] = defaultdict(list)
        self.premises: list[Term] = []  # those that `load_point` does not satisfy by construction
        self.sizes = self._find_size_symbols()
        self.decaying = self._find_summed_families()
        self.recurrences = Recurrences(evaluator, given if defining else ())
        for family in self.recurrences.families:
            self.dependencies[family] |= self.recurrences.inputs
            self.definitions[family] = []
        for premise in given:
            self._record_matrix_facts(premise)
            if premise in self.recurrences.equations:
                conditions = generate_declared_conditions(self.recurrences.equations[premise])
                self.premises += [_copy_quantifiers(premise, condition) for condition in conditions]
            elif not (defining and self._try_definition(premise)):
                self.premises.append(premise)
        self.symbols = self._sort_topologically(symbols)
        self.symbol_indices = {symbol: symbol_index for symbol_index, symbol in enumerate(self.symbols)}
        self.bounds = self._derive_bounds()
        self.checks = {symbol: self._build_matrix_checks(symbol) for symbol in symbols}

    def _find_size_symbols(self) -> set[Term]:
        """Return the integer symbols on which the cost of a point depends."""
        lengths: list[Term] = []
        for node in (*self.evaluator.nodes, *self.facts):
            if node.op == Op.SYMBOL:
                lengths += (*(node.shape or ()), *(axis for axis in node.declaration.axes if axis is not None))
            elif node.op in RANGE_BINDERS:
                lengths += node.args[2:]
            elif node.op in (Op.IDENTITY, Op.ZEROS, Op.ONES, Op.TABULATE):
                lengths += node.shape or ()
        return {
            s for length in lengths for s in length.free_symbols if s in self.facts and "integer" in s.declaration.facts
        }

    def _find_summed_families(self) -> set[Term]:
        series = [node for node in self.evaluator.nodes if node.op == Op.SUM and any(map(is_infinite, node.args[2:]))]
        members = [(part, node.args[1]) for node in series for part in walk_terms(node.args[0]) if part.op == Op.MEMBER]
        return {member.args[0] for member, index in members if index in member.free_symbols}

    def _record_matrix_facts(self, premise: Term) -> None:
        """Record the matrix structure that `premise` forces on a symbol or family. Rejection sampling would never
        hit it.
        """
        inner = _strip_quantifiers(premise)
        if inner.op == Op.FACT:
            subject = inner.args[0]
            parts = subject.args[:: subject.block_width + 1] if subject.op == Op.BLOCK else (subject,)
            inherited = subject.op != Op.BLOCK or inner.label.startswith(("positive", "symmetric"))
            for part in parts if inherited else ():
                if part.shape and (part.op == Op.SYMBOL or (part.op == Op.MEMBER and inner is not premise)):
                    self.facts[get_base_symbol(part)].add(inner.label)
        elif inner.op == Op.EQ and build.ONE in inner.args:
            for symbol in inner.free_symbols:
                is_column = symbol.shape and symbol.shape[1] is build.ONE and not symbol.declaration.axes
                if is_column and not symbol.declaration.facts and build.mul(symbol.T, symbol) in inner.args:
                    self.facts[symbol].add("orthonormal")

    def _try_definition(self, premise: Term) -> bool:
        equation = _strip_quantifiers(premise)
        if equation.op != Op.EQ:
            return False
        sides = [side for side in (0, 1) if equation.args[side].op in (Op.SYMBOL, Op.MEMBER)]
        for side in sorted(sides, key=lambda side: len(get_base_symbol(equation.args[side]).declaration.facts)):
            target, value = equation.args[side], equation.args[1 - side]
            symbol = get_base_symbol(target)
            if symbol not in self.facts or symbol.declaration.simplex or symbol in self.definitions:
                continue
            used = {s for s in collect_symbols(premise) if s in self.facts and s is not symbol}
            bound = {s for s in equation.free_symbols if s not in premise.free_symbols}
            if any(symbol in part.free_symbols for part in (value, *target.args[1:])) or not bound <= set(
                target.args[1:]
            ):
                continue
            if symbol in self.collect_dependencies(used):
                continue
            if "integer" in symbol.declaration.facts and any(
                "integer" not in s.declaration.facts for s in value.free_symbols
            ):
                continue
            self.dependencies[symbol] |= used
            self.definitions[symbol].append(Definition(premise, side))
            self.premises += [
                _copy_quantifiers(premise, condition) for condition in generate_declared_conditions(target)
            ]
            return True
        return False

    def collect_dependencies(self, symbols: set[Term] | frozenset[Term]) -> set[Term]:
        """Return `symbols` and the symbols on which their values transitively depend."""
        visited, pending = set(), [symbol for symbol in symbols if symbol in self.dependencies]
        while pending:
            if (symbol := pending.pop()) not in visited:
                visited.add(symbol)
                pending += self.dependencies[symbol]
        return visited

    def _sort_topologically(self, symbols: list[Term]) -> list[Term]:
        ranked = sorted(symbols, key=lambda s: (s not in self.sizes, not (s.declaration.axes or s.shape)))
        order: dict[Term, None] = {}

        def visit_symbol(symbol: Term) -> None:
            if symbol not in order:
                for dependency in ranked if self.dependencies[symbol] else ():
                    if dependency in self.dependencies[symbol]:
                        visit_symbol(dependency)
                order[symbol] = None

        for symbol in ranked:
            visit_symbol(symbol)
        return list(order)

    def _derive_bounds(self) -> dict[Term, list[tuple[Op, Term]]]:
        """Return the bounds on each symbol in terms of earlier ones, by transitivity of the premises. They only
        guide sampling.
        """
        links: dict[Term, list[tuple[Op, Term]]] = defaultdict(list)
        for premise in self.premises:
            if premise.op in REVERSED_INEQUALITIES:
                links[premise.args[0]].append((premise.op, premise.args[1]))
                links[premise.args[1]].append((REVERSED_INEQUALITIES[premise.op], premise.args[0]))
        bounds: dict[Term, list[tuple[Op, Term]]] = {}
        for symbol in self.symbol_indices.keys() & links.keys():
            chain = list(links[symbol])
            for relation, bound in chain:
                implied_links = [
                    (relation if r[1] == "e" else r, b) for r, b in links.get(bound, ()) if r[0] == relation[0]
                ]
                chain += [link for link in implied_links if link not in chain]
            bounds[symbol] = [
                (r, b)
                for r, b in chain
                if all(self.symbol_indices[s] < self.symbol_indices[symbol] for s in collect_symbols(b))
            ]
        return bounds

    def _build_matrix_checks(self, symbol: Term) -> list[Term]:
        if symbol.shape is None:
            return []
        kinds = self.facts[symbol].intersection(MATRIX_FACTS)
        ranks = kinds & {"invertible", "full_rank"}
        placeholder = make_term(
            Op.SYMBOL,
            (),
            Declaration("a drawn matrix", symbol.declaration.facts, symbol.shape, symbol.declaration.bounds),
        )
        entrywise = symbol.declaration.bounds is not None or set(symbol.declaration.facts) - kinds
        orthogonal, definite = kinds & _ROTATIONS, any(kind.startswith("positive") for kind in kinds)
        if (orthogonal and (entrywise or len(kinds) > 1)) or (entrywise and definite):
            return [placeholder, *generate_declared_conditions(placeholder)]
        return [placeholder, *(make_term(Op.FACT, (placeholder,), rank) for rank in sorted(ranks))] if ranks else []

    def get_symbol(self, slot: Slot) -> Term:
        return self.symbols[slot[0]]

    def load_point(self, point: Point) -> None:
        """Assign every symbol its value at `point`."""
        point.ranges = {}
        evaluator = self.evaluator
        evaluator.consume_steps(_READ_COST * (2 + len(self.symbols)))
        evaluator.is_coarse = self.has_inexact or (evaluator.is_estimated and arb in map(type, point.values.values()))
        sequences = [symbol for symbol in self.symbols if symbol in self.recurrences.families]
        for symbol_index, symbol in enumerate(self.symbols):
            if symbol in sequences:
                if symbol is sequences[0]:
                    self.recurrences.assign_families(
                        {f: self._make_member_sampler(point, self.symbol_indices[f], f) for f in sequences}
                    )
            elif symbol.declaration.axes:
                family = LazyFamily(self._make_member_sampler(point, symbol_index, symbol))
                evaluator.assign_value(symbol, family)
                for definition in self.definitions.get(symbol, ()):
                    for equation in unroll_quantifiers(evaluator, definition.premise):
                        index = tuple(map(evaluator.evaluate_integer, equation.args[definition.side].args[1:]))
                        family[index] = evaluator.evaluate_term(equation.args[1 - definition.side])
            elif symbol in self.definitions:
                definition = self.definitions[symbol][0]
                evaluator.assign_value(symbol, evaluator.evaluate_term(definition.premise.args[1 - definition.side]))
            else:
                evaluator.assign_value(
                    symbol, self._draw_value(point, symbol_index, symbol, self._compute_range(symbol, point), ())
                )

    def _compute_range(self, symbol: Term, point: Point) -> Range:
        allowed = ranges.build_declared_range(symbol.declaration.facts)
        if symbol.declaration.bounds:
            low, high = map(self.evaluator.evaluate_term, symbol.declaration.bounds)
            if point.strategy.unbounded_coefficients and symbol in self.coefficients:
                return ranges.POSITIVE if low >= 0 else ranges.NEGATIVE if high <= 0 else ranges.REAL
            allowed = allowed.restrict_to(Op.GE, low).restrict_to(Op.LE, high)
        narrower = allowed
        for relation, bound in self.bounds.get(symbol, ()):
            end = self.evaluator.evaluate_term(bound)
            if type(end) is arb and relation[1] == "e":  # so that an irrational end can itself be reached
                end = round_to_bits(end + abs(end) * (1 if relation == Op.LE else -1) / 2**70, 80)
            narrower = narrower.restrict_to(relation, end)
        return allowed if narrower.is_empty else narrower

    def _draw_value(
        self, point: Point, symbol_index: int, symbol: Term, allowed: Range, index: tuple[int, ...]
    ) -> Value:
        evaluator = self.evaluator
        if symbol.shape is None:
            evaluator.steps += _READ_COST
            return point.read_slot((symbol_index, index), allowed, symbol in self.sizes)
        height, width = map(evaluator.evaluate_integer, symbol.shape)
        if min(height, width) < 1:
            raise InfeasiblePointError
        if self.facts[symbol] & _ROTATIONS:
            evaluator.consume_steps(4 * _READ_COST * height**2 + height**4 // 12)
        evaluator.consume_steps(_READ_COST * height * width * (1 + min(height, width) // 8))
        value = structured.build_structured_matrix(
            self.facts[symbol],
            height,
            width,
            allowed,
            lambda position, allowed_range: point.read_slot((symbol_index, index + position), allowed_range),
        )
        if checks := self.checks[symbol]:
            evaluator.get_cell(checks[0]).set_value(value)
            if not all(assess_condition(evaluator, check).holds for check in checks[1:]):
                raise InfeasiblePointError
        return value

    def _make_member_sampler(self, point: Point, symbol_index: int, symbol: Term) -> Callable[..., Value]:
        declaration, allowed = symbol.declaration, self._compute_range(symbol, point)
        lengths = [None if axis is None else self.evaluator.evaluate_integer(axis) for axis in declaration.axes]
        draw_value = partial(self._draw_value, point, symbol_index, symbol, allowed)
        weights = LazyFamily(
            partial(
                _draw_simplex,
                self.evaluator,
                point,
                symbol_index,
                allowed,
                lengths[len(lengths) - declaration.simplex :],
            )
        )
        decays = symbol in self.decaying and not allowed.step and not declaration.bounds

        def draw_member(index: tuple[int, ...], bounds: Sequence[Bound] = ()) -> Value:
            for axis, (i, length) in enumerate(zip(index, lengths, strict=True)):
                if length is not None and not 0 < i <= length:
                    if not self.allows_out_of_range:
                        raise MemberIndexError(axis, i < 1)
                    return draw_value(index)
            if declaration.simplex:
                self.evaluator.steps += _READ_COST
                cut = len(index) - declaration.simplex
                return weights[index[:cut]][index[cut:]]
            bounded = allowed
            for bound in bounds:  # the recurrence comes first; a later bound that leaves no value is left to repair
                bounded = bounded if (narrowed := bounded.restrict_to(*bound)).is_empty else narrowed
            if bounded is not allowed:
                # A bound on a sequence is weakest where every step is tight, which independent draws never are.
                end = bounded.high if bounds[0][0] in (Op.LT, Op.LE) else bounded.low
                if end is not None and end in bounded and point.is_tight(symbol_index):
                    return end
                return self._draw_value(point, symbol_index, symbol, bounded, index)
            if decays:
                return draw_value(index) * compute_power(fmpq(1, 4), fmpq(sum(map(abs, index))))
            return draw_value(index)

        return draw_member


def _draw_simplex(
    evaluator: Evaluator,
    point: Point,
    symbol_index: int,
    allowed: Range,
    lengths: list[int | None],
    row: tuple[int, ...],
) -> dict[tuple[int, ...], Value]:
    """Return weights that sum to 1, which are one-hot if `allowed` is integer."""
    known_lengths = [length for length in lengths if length is not None]
    if len(known_lengths) < len(lengths) or prod(known_lengths) > 20_000:
        raise UnreliableEstimateError("weights that sum to 1 need a declared and moderate length")
    evaluator.consume_steps(10 * prod(known_lengths))
    positions = list(product(*(range(1, length + 1) for length in known_lengths)))
    if allowed.step:
        selected = point.read_slot((symbol_index, row), Range(ONE, fmpq(len(positions)), step=1))
        return {position: ONE if selected == rank else ZERO for rank, position in enumerate(positions, 1)}
    free = ranges.NONNEGATIVE if ZERO in allowed else ranges.POSITIVE
    raw = [point.read_slot((symbol_index, row + position), free) for position in positions]
    try:
        normalizer = compute_reciprocal(sum(raw, ZERO))
    except UndefinedError:
        raise InfeasiblePointError from None
    weights = {position: weight * normalizer for position, weight in zip(positions, raw, strict=True)}
    if not all(weight in allowed for weight in weights.values()):
        raise InfeasiblePointError
    return weights
