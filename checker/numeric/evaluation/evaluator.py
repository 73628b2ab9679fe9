"""Compilation of terms to closures over mutable cells, with step counting."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import count
from typing import Any

from flint import ctx, fmpq

from checker.ir import build
from checker.ir.build import number
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, get_integer_value
from checker.ir.traversal import get_base_symbol, substitute, walk_terms
from checker.numeric.errors import STEP_LIMIT_MESSAGE, StepLimitError, UndefinedError
from checker.numeric.evaluation.values import Infinite, Value, is_integer, require_integer

type Code = Callable[[], Any]
type Compiler = Callable[[Evaluator, Term], Code]

POINT = build.symbol("the point", level=1)  # its cell key changes with the point and with the precision
_CACHE_SIZE = 600  # values for each term
_MAX_UNROLLED_TERMS = 400  # terms of a sum
_LEAVES = frozenset({Op.SYMBOL, Op.NUMBER, Op.MEMBER})
_FIRST_KEY = 1 << 80  # above every summation index, which is its own key
_keys = count(_FIRST_KEY)


class Cell:
    """The value of a symbol. While `key` is the same, so is the value."""

    __slots__ = ("value", "key")

    def __init__(self) -> None:
        self.value: Value = None
        self.key = 0

    def set_value(self, value: Value) -> None:
        self.value, self.key = value, next(_keys)


class LazyFamily(dict[tuple[int, ...], Value]):
    """The members of a family, each computed by `member` on first access."""

    def __init__(self, member: Callable[[tuple[int, ...]], Value]) -> None:
        self.member = member

    def __missing__(self, index: tuple[int, ...]) -> Value:
        value = self[index] = self.member(index)
        return value


class Evaluator:
    """Evaluates the terms of one claim. It sets flint's global precision, so its owner holds a lock."""

    def __init__(self, compilers: Mapping[str, Compiler], roots: Iterable[Term], max_steps: int) -> None:
        self.compilers = compilers
        self.nodes = list(walk_terms(*roots))
        self.uses = Counter(arg for node in self.nodes for arg in node.args if arg.args)
        self.varied = {get_base_symbol(node.args[1]) for node in self.nodes if node.op == Op.DERIVATIVE}
        self.cells: dict[Term, Cell] = {}
        self.codes: dict[Term, Code] = {}
        self.cached_codes: dict[Term, Code] = {}
        self.analysis_cache: dict[Any, Any] = {}  # results of syntactic analysis
        self.epoch = self.get_cell(POINT)
        self.target_bits = 0  # the accuracy required of an integral, a series or a limit
        self.assignment_count = 0
        self.steps = 0
        self.max_steps = max_steps  # caps the argument of `limit_steps`
        self.step_limit = 0
        self.step_weight = 1  # grows with the precision and the derivative order
        self.tag = 0
        self.is_coarse = False  # the balls contain a float or an estimate, so more precision does not help
        self.is_estimated = False  # some value has depended on an error estimate

    def get_cell(self, symbol: Term) -> Cell:
        return self.cells.get(symbol) or self.cells.setdefault(symbol, Cell())

    def assign_value(self, symbol: Term, value: Value) -> None:
        self.assignment_count += 1
        cell = self.get_cell(symbol)
        cell.value, cell.key, self.epoch.key = value, next(_keys), next(_keys)

    def consume_steps(self, steps: int) -> None:
        total = self.steps + steps * self.step_weight
        if total > self.step_limit:
            self.steps += 100
            raise StepLimitError(STEP_LIMIT_MESSAGE)
        self.steps = total

    def limit_steps(self, steps: int) -> None:
        self.step_limit = self.steps + min(steps, self.max_steps)

    @contextmanager
    def use_precision(self, bits: int, target_bits: int | None = None, clear_cache: bool = True) -> Iterator[None]:
        """Run the body at `bits` and `target_bits`. Unless `clear_cache`, values cached at a lower precision are
        reused.
        """
        saved, key, assignments = (ctx.prec, self.target_bits, self.step_weight), self.epoch.key, self.assignment_count
        self.step_weight = max(1, self.step_weight * _compute_step_weight(bits) // _compute_step_weight(ctx.prec))
        ctx.prec, self.target_bits = bits, target_bits or self.target_bits
        if clear_cache:
            self.epoch.set_value(None)
        try:
            yield
        finally:
            ctx.prec, self.target_bits, self.step_weight = saved
            self.epoch.key = key if assignments == self.assignment_count else next(_keys)

    @contextmanager
    def bind_symbols(self, *symbols: Term) -> Iterator[list[Cell]]:
        """Yield the cells of `symbols`, and restore their values afterwards."""
        cells = [self.get_cell(symbol) for symbol in symbols]
        saved = [(cell.value, cell.key) for cell in cells]
        try:
            yield cells
        finally:
            for cell, (value, key) in zip(cells, saved, strict=True):
                cell.value, cell.key = value, key

    def compile_function(self, body: Term, variable: Term) -> Callable[[Value], Value]:
        """Compile `body` as a function of `variable`."""
        code, cell, cost = self.compile_term(body), self.get_cell(variable), self.estimate_steps(body) + 8

        def evaluate_at(value: Value) -> Value:
            self.consume_steps(cost)
            saved = cell.value, cell.key
            cell.value, cell.key = value, next(_keys)
            try:
                return code()
            finally:
                cell.value, cell.key = saved

        return evaluate_at

    def estimate_steps(self, node: Term) -> int:
        return min(node.node_count, 2 * len(self.nodes) + 20)

    def evaluate_term(self, node: Term) -> Value:
        self.consume_steps(self.estimate_steps(node))
        return self.compile_term(node)()

    def evaluate_integer(self, node: Term) -> int:
        return require_integer(self.compile_term(node)())

    def compile_index(self, node: Term, parent: Term) -> Callable[[], int]:
        """Compile `node`, an index of `parent`, to an int. A summation index needs no conversion from a fraction."""
        if (literal := get_integer_value(node)) is not None:
            return lambda: literal
        if node.op == Op.SYMBOL:
            cell = self.get_cell(node)
            return lambda: cell.key if 0 < cell.key < _FIRST_KEY else require_integer(cell.value)
        code = self.compile_operand(node, parent)
        return lambda: require_integer(code())

    def compile_term(self, node: Term) -> Code:
        code = self.codes.get(node)
        if code is None:
            code = self.codes[node] = self.compilers[node.op](self, node)
        return code

    def release_code(self) -> None:
        """Drop the closures and the values, which refer back to `self`, so that no garbage collection is needed."""
        for table in (self.codes, self.cached_codes, self.analysis_cache, self.cells):
            table.clear()

    def compile_operands(self, node: Term) -> list[Code]:
        return [self.compile_operand(arg, node) for arg in node.args]

    def compile_operand(self, node: Term, parent: Term) -> Code:
        """Compile `node`, with a cache if it is used twice or stays constant while `parent` varies."""
        if node.op in _LEAVES:
            return self.compile_term(node)
        if (
            self.uses[node] > 1
            or get_bound_variables(node)
            or self._select_varying(parent.free_symbols - node.free_symbols)
        ):
            if node not in self.cached_codes:
                self.cached_codes[node] = self._compile_cached(node)
            return self.cached_codes[node]
        return self.compile_term(node)

    def _select_varying(self, symbols: Iterable[Term]) -> list[Term]:
        return [symbol for symbol in symbols if symbol.declaration.level or symbol in self.varied]

    def _compile_cached(self, node: Term) -> Code:
        code, epoch = self.compile_term(node), self.epoch
        cells = [self.get_cell(symbol) for symbol in self._select_varying(node.free_symbols)]
        cache: dict[Any, Value] = {}
        single_cell = cells[0] if len(cells) == 1 else None

        def evaluate_cached() -> Value:
            key = (
                (epoch.key, single_cell.key)
                if single_cell
                else (epoch.key, *[c.key for c in cells])
                if cells
                else epoch.key
            )
            value = cache.get(key)
            if value is None:
                if len(cache) > _CACHE_SIZE:
                    cache.clear()
                value = cache[key] = code()
            return value

        return evaluate_cached

    def unroll_binder(self, node: Term) -> list[Term]:
        """Return the body of the finite sum, product or `forall` `node` at each value of its index."""
        body, index, low, high = node.args
        ends = self.compile_term(low)(), self.compile_term(high)()
        if Infinite in map(type, ends) or ends[1] - ends[0] > _MAX_UNROLLED_TERMS:
            raise StepLimitError(
                f"`{index}` takes more than {_MAX_UNROLLED_TERMS} values where each must be looked at by itself"
            )
        bodies = []
        for i in range(require_integer(ends[0]), require_integer(ends[1]) + 1):
            bodies.append(self.memoize_analysis((node, i), partial(substitute, body, {index: number(i)})))
        return bodies

    def memoize_analysis(self, key: Any, compute: Callable[[], Any]) -> Any:
        if key not in self.analysis_cache:
            self.analysis_cache[key] = compute()
        return self.analysis_cache[key]

    def build_domain_error(self, condition: Term, error_class: type[UndefinedError] = UndefinedError) -> UndefinedError:
        """Return the error for the violated `condition`, together with its instance at the current bound indices."""
        values = {
            s: self.get_cell(s).value
            for s in condition.free_symbols
            if s.declaration.level and "integer" in s.declaration.facts
        }
        return error_class(
            condition,
            substitute(condition, {s: number(require_integer(v)) for s, v in values.items() if is_integer(v)}),
        )


@lru_cache(maxsize=256)
def _compute_step_weight(bits: int) -> int:
    return 1 + int((bits / 600) ** 1.5)


def iterate_index(cell: Cell, low: int, high: int) -> Iterator[int]:
    for i in range(low, high + 1):
        cell.value, cell.key = fmpq(i), i
        yield i
