"""The assumptions in scope, the step budget, and the record of the methods that a proof has used."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil, floor
from typing import Any, ClassVar

from checker.ir.build import MINUS_OO, OO, TRUE, negate, number, subtract
from checker.ir.operators import Op
from checker.ir.results import Proof
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute
from checker.symbolic.core.registry import RuleRegistry

DEFAULT_MAX_STEPS = 150_000  # a step is about one product of two monomials
_MAX_REPORTED_ITEMS = 8
_MAX_UNROLLED_VALUES = 6  # a `forall` over no more values than this is also written out


class MemoKey[Key, Value]:
    """Identifies one `dict[Key, Value]` of memoised results in each `Context`."""


_BINDER_CONTEXTS: MemoKey[tuple[Term, Term, Term], Context] = MemoKey()
_ASSUMPTION_CONTEXTS: MemoKey[tuple[Term, ...], Context] = MemoKey()


class StepLimitError(Exception):
    """The step budget is exhausted."""


@dataclass
class ProofState:
    """What all contexts of one proof share. The dictionaries serve as ordered sets."""

    remaining_steps: int = DEFAULT_MAX_STEPS
    methods: dict[str, bool] = field(default_factory=dict)  # whether each is routine
    steps: dict[str, None] = field(default_factory=dict)
    conditions: dict[str, None] = field(default_factory=dict)
    exclusions: dict[str, None] = field(default_factory=dict)  # conditions that a proof of an optimum assumes
    active_terms: set[Term] = field(default_factory=set)  # the nodes that a method is at work on


class Context:
    """The conditions that hold at a place in a formula. Declarations are not among them: symbols carry those.

    `conditions` has no `and` at its top, and holds the premises, what definedness implies, the assumptions of
    a case, and the ranges of the enclosing binders as comparisons. `ranges` has those ranges by variable.
    """

    rules: ClassVar[RuleRegistry[Context]]  # assigned by `prover.py`

    def __init__(
        self, premises: Iterable[Term] = (), defined: Iterable[Term] = (), state: ProofState | None = None
    ) -> None:
        self.premises = split_conjuncts(premises)
        self.conditions = _expand_conditions((*self.premises, *defined))
        self.ranges: dict[Term, tuple[Term, Term]] = {}
        self.parent: Context | None = None
        self.variable: Term | None = None  # the one that this context binds, if it is under a binder
        self._hides_equation = False
        self.state = state or ProofState()
        self._memos: defaultdict[MemoKey[Any, Any], dict[Any, Any]] = defaultdict(dict)

    def get_memo[Key, Value](self, key: MemoKey[Key, Value]) -> dict[Key, Value]:
        """Return the table that `key` identifies. Its entries are valid only in this context."""
        return self._memos[key]

    def consume_steps(self, steps: int = 1) -> None:
        self.state.remaining_steps -= steps
        if self.state.remaining_steps < 0:
            raise StepLimitError

    @contextmanager
    def limit_steps(self, steps: int) -> Iterator[None]:
        """Limit the block to `steps` steps. If it exceeds them, execution continues after the block."""
        reserve = max(self.state.remaining_steps - steps, 0)
        self.state.remaining_steps -= reserve
        try:
            yield
        except StepLimitError:
            if not reserve:
                raise
        finally:
            self.state.remaining_steps = max(self.state.remaining_steps, 0) + reserve

    @contextmanager
    def mark_active(self, node: Term) -> Iterator[None]:
        self.state.active_terms.add(node)
        try:
            yield
        finally:
            self.state.active_terms.discard(node)

    def enter_binder(self, variable: Term, low: Term = MINUS_OO, high: Term = OO) -> Context:
        """The context under a binder, which hides all that was known of an outer variable of the same name.

        An integer runs from low to high, both included. A real lies strictly between them, if low <= high is known.
        """
        children = self.get_memo(_BINDER_CONTEXTS)
        if (variable, low, high) not in children:
            range_conditions = self._get_range_conditions(variable, low, high)
            instances = [
                substitute(condition.args[0], {condition.args[1]: variable})
                for condition in self.conditions
                if condition.op == Op.FORALL
                and condition.args[2:] == (low, high)
                and variable not in condition.free_symbols
                if "integer" in variable.declaration.facts  # it says nothing of the reals between its indices
            ]
            child = self._create_child(
                [c for c in self.conditions if variable not in c.free_symbols], [*range_conditions, *instances]
            )
            child.variable = variable
            child._hides_equation = any(
                variable in c.free_symbols and get_scalar_equation(c) is not None for c in self.conditions
            )
            child.ranges = {
                other: span
                for other, span in self.ranges.items()
                if other is not variable and variable not in span[0].free_symbols | span[1].free_symbols
            }
            if range_conditions:
                child.ranges[variable] = (low, high)
            children[variable, low, high] = child
        return children[variable, low, high]

    def with_assumptions(self, *conditions: Term) -> Context:
        children = self.get_memo(_ASSUMPTION_CONTEXTS)
        if conditions not in children:
            children[conditions] = self._create_child(self.conditions, conditions)
        return children[conditions]

    def without_assumptions(self) -> Context:
        """Return a context with no conditions that shares this step budget."""
        return Context(state=self.state)

    def find_outermost_scope(self, node: Term) -> Context:
        """This context without the innermost binders of which `node` is free. What holds there, holds here.

        It stops where an outer equation could rewrite the node by a variable that the binder would capture.
        """
        ctx = self
        while ctx.parent is not None and ctx.variable is not None and ctx.variable not in node.free_symbols:
            if ctx._hides_equation:
                break
            ctx = ctx.parent
        return ctx

    def try_rule(self, rule: Callable[..., Term | None], *arguments: Any) -> Term | None:
        """Return `rule(*arguments)`. If that is None, discard the methods, steps and conditions that it recorded."""
        records: tuple[dict[str, Any], ...] = (self.state.methods, self.state.steps, self.state.conditions)
        lengths = [len(record) for record in records]
        result = rule(*arguments)
        for record, length in zip(records, lengths, strict=True):
            while result is None and len(record) > length:
                record.popitem()
        return result

    def record_method(self, method: str, *, routine: bool = False) -> None:
        """Record `method`, a phrase that follows "proved by". A `routine` method is reported only if there is no
        other.
        """
        self.state.methods[method] = routine

    def record_step(self, step: str) -> None:
        self.state.steps[step] = None

    def record_condition(self, condition: str) -> None:
        """Record a condition that was shown to follow from the premises, and then used."""
        self.state.conditions[condition] = None

    def build_proof(self, default_method: str) -> Proof:
        methods = self.state.methods
        *others, last = [name for name in methods if not methods[name]][-3:] or list(methods)[:2] or [default_method]
        method = f"{', '.join(others)} and {last}" if others else last
        return Proof(
            method, tuple(self.state.steps)[:_MAX_REPORTED_ITEMS], tuple(self.state.conditions)[:_MAX_REPORTED_ITEMS]
        )

    def _create_child(self, inherited_conditions: Iterable[Term], new_conditions: Iterable[Term]) -> Context:
        self.consume_steps(20 + len(self.conditions))
        child = Context(state=self.state)
        child.conditions = tuple(dict.fromkeys((*inherited_conditions, *_expand_conditions(new_conditions))))
        child.premises, child.ranges, child.parent = self.premises, self.ranges, self
        return child

    def _get_range_conditions(self, variable: Term, low: Term, high: Term) -> list[Term]:
        if variable.shape is not None or variable.declaration.axes or variable in low.free_symbols | high.free_symbols:
            return []
        is_integer = "integer" in variable.declaration.facts
        if not (is_integer or low is MINUS_OO or high is OO or self.rules.is_nonnegative(subtract(high, low), self)):
            return []
        lower_comparison, upper_comparison = (Op.GE, Op.LE) if is_integer else (Op.GT, Op.LT)
        return [
            make_term(op, (variable, end))
            for op, end in ((lower_comparison, low), (upper_comparison, high))
            if end not in (OO, MINUS_OO)
        ]


def split_conjuncts(conditions: Iterable[Term]) -> tuple[Term, ...]:
    """Return `conditions` with each `AND` flattened, also under `FORALL`."""
    flat: dict[Term, None] = {}
    for condition in conditions:
        if condition.op == Op.AND:
            flat.update(dict.fromkeys(split_conjuncts(condition.args)))
        elif condition.op == Op.FORALL:
            flat.update(
                {
                    make_term(Op.FORALL, (part, *condition.args[1:])): None
                    for part in split_conjuncts(condition.args[:1])
                }
            )
        elif condition is not TRUE:
            flat[condition] = None
    return tuple(flat)


def _expand_conditions(conditions: Iterable[Term]) -> tuple[Term, ...]:
    """Return the conjuncts of `conditions`, each followed by its immediate consequences."""
    expanded: list[Term] = []
    for condition in split_conjuncts(conditions):
        expanded += (condition, *get_absolute_value_bounds(condition))
        if condition.op == Op.FORALL:
            body, index, low, high = condition.args
            expanded += (make_term(Op.FORALL, (part, index, low, high)) for part in _expand_conditions([body]))
            expanded += _expand_conditions(
                substitute(body, {index: value}) for value in _enumerate_short_range(low, high)
            )
    return tuple(dict.fromkeys(expanded))


def get_absolute_value_bounds(condition: Term) -> list[Term]:
    """Return u < v and -u < v if `condition` is |u| < v, and likewise for the other inequalities."""
    if condition.op not in (Op.LT, Op.LE, Op.GT, Op.GE):
        return []
    low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
    op = Op.LT if condition.op in (Op.LT, Op.GT) else Op.LE
    return [make_term(op, (u, high)) for u in (low.args[0], negate(low.args[0]))] if low.function == "abs" else []


def _enumerate_short_range(low: Term, high: Term) -> list[Term]:
    if low.op != Op.NUMBER or high.op != Op.NUMBER or high.value - low.value >= _MAX_UNROLLED_VALUES:
        return []
    return [number(value) for value in range(ceil(low.value), floor(high.value) + 1)]


def get_scalar_equation(condition: Term) -> Term | None:
    """Return the scalar equation in `condition`, under any number of `FORALL`, or None."""
    while condition.op == Op.FORALL:
        condition = condition.args[0]
    return condition if condition.op == Op.EQ and condition.args[0].shape is None else None
