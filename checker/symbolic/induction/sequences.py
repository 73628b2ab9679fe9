"""The quantified premises of a claim, applied to one goal: as rewrite rules, as instances, and summed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.recurrences import (
    MemberDefinition,
    Schema,
    collect_members,
    collect_offsets,
    find_recursive_families,
    get_distance,
    match_definition,
    parse_schema,
)
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term
from checker.ir.traversal import replace_args, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.induction import chaining
from checker.symbolic.induction.solutions import solve_recurrence
from checker.symbolic.induction.telescoping import bound_extremum, bound_monotone_sum, sum_inequality
from checker.symbolic.induction.unrolling import is_at_most, rewrite_in_context
from checker.symbolic.normal.binders import get_binder

_MAX_EXPANSION_DEPTH, _MAX_INSTANCES, _MAX_SOLUTIONS = 8, 16, 4
_SUMMABLE_OPS = (Op.SUM, Op.LARGEST, Op.SMALLEST)

type ExpansionTest = Callable[[MemberDefinition, Term], bool]  # whether to rewrite this member by this definition


class SequencePremises:
    def __init__(self, ctx: Context) -> None:
        schemas = [parse_schema(premise) for premise in ctx.premises if premise.op == Op.FORALL]
        self.schemas = [schema for schema in schemas if collect_members(schema.condition)]
        equations = (match_definition(schema) for schema in self.schemas if schema.condition.op == Op.EQ)
        self.definitions = [definition for definition in equations if definition is not None]
        self.recursive = find_recursive_families(self.definitions)
        self.order = max((schema.span for schema in self.schemas), default=0)
        self.sequences = {member.args[0] for schema in self.schemas for member in collect_members(schema.condition)}
        # The normal form would unroll a recurrence to a depth that depends on the subscript, so only instances remain.
        recurrences = {d.schema.term for d in self.definitions if d.family in self.recursive}
        recurrences |= {schema.term for schema in self.schemas if schema.span and schema.condition.op == Op.EQ}
        self.ctx = Context((), [c for c in ctx.conditions if c not in recurrences], ctx.state)
        self.ctx.premises = tuple(premise for premise in ctx.premises if premise not in recurrences)

    def _prepare_goal(
        self, goal: Term, hypotheses: Sequence[Term], counter: Term | None, ctx: Context
    ) -> tuple[Term, list[Term]]:
        """Return `goal` with the definitions applied, and the facts that may prove it.

        In an induction step on `counter`, a recurrence applies until `goal` and `hypotheses` have the same members.
        """
        should_expand = self._make_expansion_test(goal, hypotheses, counter)
        originals = [goal, *hypotheses]
        goal, *facts = expanded = [self._expand_members(part, should_expand, ctx) for part in originals]
        for _ in range(2):
            instances = self._instantiate_schemas([*originals, *expanded, *facts], originals, counter, ctx)
            facts += [self._expand_members(instance, should_expand, ctx) for instance in instances]
        # A member that has been replaced no longer shows its declared sign.
        members = [m for m in collect_members(*originals) if _is_free(m) and m.shape is None]
        facts += [
            value > build.ZERO if signs.is_positive(member, ctx) else value >= build.ZERO
            for member in members
            if (value := self._expand_members(member, should_expand, ctx)).op != Op.MEMBER
            if value.free_symbols and signs.is_nonnegative(member, ctx)
        ]
        return goal, list(dict.fromkeys(facts))

    def prove_goal(self, goal: Term, hypotheses: Sequence[Term], counter: Term | None, ctx: Context) -> bool:
        return chaining.prove_goal(*self._prepare_goal(goal, hypotheses, counter, ctx), ctx)

    def solve_recurrences(self, goal: Term) -> list[Term]:
        """Return the solutions of the linear recurrences at the members that `goal` needs."""
        _, facts = self._prepare_goal(goal, [], None, self.ctx)
        members = [member for member in collect_members(goal, *facts) if _is_free(member) and len(member.args) == 2]
        solutions = (solution for schema in self.schemas for solution in solve_recurrence(schema, members, self.ctx))
        return list(islice(solutions, _MAX_SOLUTIONS))

    def _make_expansion_test(self, goal: Term, hypotheses: Sequence[Term], counter: Term | None) -> ExpansionTest:
        def should_expand(definition: MemberDefinition, member: Term) -> bool:
            family, sign = definition.family, -1 if definition.is_backward else 1
            is_initial = any(s.free_symbols.isdisjoint(definition.schema.indices) for s in definition.target.args[1:])
            if counter is None or family not in self.recursive or (is_initial and not definition.schema.span):
                return True
            windows = [collect_offsets(parts, family, counter) for parts in ([goal], hypotheses)]
            if not all(windows):
                return family not in definition.value.free_symbols
            level = min(max(sign * offset for offset in window) for window in windows)
            return any(sign * offset > level for offset in collect_offsets([member], family, counter))

        return should_expand

    def _expand_members(self, root: Term, should_expand: ExpansionTest, ctx: Context, depth: int = 0) -> Term:
        def expand_member(node: Term, inner: Context) -> Term | None:
            if node.op != Op.MEMBER:
                return None
            member = replace_args(node, (node.args[0], *map(normalize_size, node.args[1:])))
            for definition in self.definitions if depth < _MAX_EXPANSION_DEPTH else ():
                if definition.owns(member) and should_expand(definition, member):
                    values = _match_member(definition.schema, definition.target, member, inner)
                    if values is not None and _is_in_range(definition.schema, values, inner):
                        inner.record_method("the premises", routine=True)
                        value = substitute(definition.value, values)
                        return self._expand_members(value, should_expand, inner, depth + 1)
            return member

        return rewrite_in_context(root, expand_member, ctx)

    def _instantiate_schemas(
        self, roots: Sequence[Term], originals: Sequence[Term], counter: Term | None, ctx: Context
    ) -> list[Term]:
        """Return the instances of the premises, other than definitions, that have a member of `roots`."""
        members = [member for member in collect_members(*roots) if _is_free(member)]
        definitions = {definition.schema for definition in self.definitions}
        instances = dict.fromkeys(
            instance
            for schema in self.schemas
            if schema not in definitions
            for instance in _generate_instances(schema, members, ctx)
            if counter is None or _is_within_window(instance, originals, counter)
            if counter is None or counter in instance.free_symbols or not schema.span
        )
        return list(islice(instances, _MAX_INSTANCES))

    def sum_inequalities(self, goal: Term) -> list[Term]:
        """Return the sums of the quantified inequalities over the ranges in `goal`, or else over their own."""
        ctx = self.ctx
        if goal.op == Op.EQ:
            return []
        ranged = [n for n in walk_terms(goal) if n.op in _SUMMABLE_OPS and _is_free(n) and get_binder(n).is_finite]
        facts: list[Term | None] = [bound_extremum(node) for node in ranged if node.op != Op.SUM]
        for schema in self.schemas:
            if len(schema.quantifiers) == 1 and schema.condition.op in (Op.LT, Op.LE, Op.GT, Op.GE):
                index, low, high = schema.quantifiers[0]
                ranges = [ends for node in ranged for ends in _align_range(schema, node)]
                for first, last in dict.fromkeys(ranges or [(low, high)] * bool(schema.span)):
                    if is_at_most(low, first, ctx) and is_at_most(last, high, ctx):
                        facts.append(sum_inequality(schema.condition, index, first, last, ctx))
                        facts.append(bound_monotone_sum(schema, first, last, ctx))
        return [fact for fact in facts if fact is not None]


def _is_free(node: Term) -> bool:
    return not any(symbol.declaration.level for symbol in node.free_symbols)


def _match_member(schema: Schema, pattern: Term, member: Term, ctx: Context) -> dict[Term, Term] | None:
    """Return integer values for some indices of `schema` at which `pattern` is `member`, or None."""
    values: dict[Term, Term] = {}
    for own, subscript in zip(pattern.args[1:], member.args[1:], strict=True):
        index = next((index for index in schema.indices if index in own.free_symbols), None)
        offset = get_distance(own, subscript if index is None else index)
        if offset is None or (index is None and offset) or index in values or not signs.is_integer(subscript, ctx):
            return None
        if index is not None:
            values[index] = normalize_size(build.add(subscript, build.number(-offset)))
    return values


def _is_in_range(schema: Schema, values: dict[Term, Term], ctx: Context) -> bool:
    """Return whether `values` lie in the ranges of their quantifiers, whose limits must have no other index."""
    unbound = set(schema.indices) - values.keys()
    return all(
        unbound.isdisjoint(low.free_symbols | high.free_symbols)
        and is_at_most(substitute(low, values), values[index], ctx)
        and is_at_most(values[index], substitute(high, values), ctx)
        for index, low, high in schema.quantifiers
        if index in values
    )


def _generate_instances(schema: Schema, members: Sequence[Term], ctx: Context) -> Iterator[Term]:
    for pattern in collect_members(schema.condition):
        for member in members:
            values = _match_member(schema, pattern, member, ctx) if member.args[0] is pattern.args[0] else None
            if values and _is_in_range(schema, values, ctx):
                rest = tuple(quantifier for quantifier in schema.quantifiers if quantifier[0] not in values)
                yield substitute(Schema(schema.condition, rest).term, values)


def _is_within_window(instance: Term, roots: Sequence[Term], counter: Term) -> bool:
    """Return whether `instance` has no subscript beyond those that the same family has in `roots`."""
    for family in {member.args[0] for member in collect_members(instance)}:
        offsets, window = (collect_offsets(parts, family, counter) for parts in ([instance], roots))
        if len(offsets) > 1 and len(window) > 1 and not min(window) <= min(offsets) <= max(offsets) <= max(window):
            return False
    return True


def _align_range(schema: Schema, total: Term) -> Iterator[tuple[Term, Term]]:
    """Yield the ranges of the index of `schema` over which one of its members runs through a member of the sum."""
    body, index, low, high = total.args
    for member in collect_members(body):
        for own in sorted(schema.get_offsets(member.args[0], schema.indices[0])):
            for offset in collect_offsets([member], member.args[0], index):
                first, last = (normalize_size(build.add(end, build.number(offset - own))) for end in (low, high))
                yield first, last
