"""The successor function and the cost function of the search."""

from collections.abc import Iterator
from dataclasses import replace

from checker.notes.binding.nodes import is_atom
from checker.notes.binding.records import Fact, Step
from checker.notes.lowering.conventions import Convention, find_conventions
from checker.notes.prose.records import Role
from checker.notes.search.facts import build_rules, build_solved_rule, find_inner_atoms
from checker.notes.search.features import FeatureIndex
from checker.notes.search.goals import Goal, GoalKind, Source
from checker.notes.search.rules import APPLICATIONS, RewriteRule
from checker.notes.syntax.tree import Node, NodeKind, iterate_summands, make_relation

MAX_SUBSTITUTIONS = 7
MAX_NODE_COUNT = 1_500
MAX_CONSTRAINTS = 3
_MAX_SOLVED_ATOMS = 3
_MAX_SOLVED_NODE_COUNT = 120


class RewriteGenerator:
    def __init__(self, step: Step, features: FeatureIndex) -> None:
        self.step, self.features = step, features
        self.fact_rules = [(fact, build_rules(fact, step.symbols.indices)) for fact in step.facts]
        self._conventions: dict[Node, list[Convention]] = {}

    def compute_cost(self, goal: Goal) -> float:
        """Return the priority of `goal`. It is lower for sides that are more alike."""
        if goal.left == goal.right:
            return -1.0
        unmatched_count = len(self.features.find_unmatched(goal.left, goal.right))
        return unmatched_count + 0.35 * len(goal.sources) + (goal.left.node_count + goal.right.node_count) / 500

    def _apply_rule(self, goal: Goal, rule: RewriteRule, *sources: Source) -> Goal | None:
        if not (rule.required_op_texts <= goal.left.op_texts or rule.required_op_texts <= goal.right.op_texts):
            return None
        left, right = rule.rewrite_sides(goal.left, goal.right)
        if (left, right) == (goal.left, goal.right) or left.node_count + right.node_count > MAX_NODE_COUNT:
            return None
        if rule.pattern in goal.variables or not (left.free_names | right.free_names).issuperset(goal.variables):
            return None  # any two formulas are proportional in a variable that neither has
        return goal.apply_transform(rule.rewrite_sides, *sources)

    def generate_successors(self, goal: Goal) -> Iterator[tuple[Goal, float]]:
        """Yield each goal that one more substitution in `goal` gives, with its priority."""
        if len(goal.sources) >= MAX_SUBSTITUTIONS or goal.kind == GoalKind.SOLUTION:
            return
        unmatched, subtrees = self.features.find_unmatched(goal.left, goal.right), frozenset(goal.subtrees)
        for rank, (fact, rules) in enumerate(self.fact_rules):
            is_compared = goal.kind == GoalKind.REARRANGEMENT and fact is goal.sources[0]
            if fact.sign not in ("=", goal.sign) or is_compared:
                continue
            for rule in (*rules, *self._solve_fact(fact, goal, unmatched, subtrees)):
                if (successor := self._apply_rule(goal, rule, fact)) is None:
                    continue
                is_solved, cost = rule not in rules, self.compute_cost(successor)
                if not (goal.sources or is_solved) and rule.pattern in (goal.left, goal.right):
                    cost = min(cost, 1.5)  # two equations with the same left side are always compared
                changes_both_sides = successor.left != goal.left and successor.right != goal.right
                cost += rank / 100 + 0.3 * changes_both_sides + 0.5 * is_solved + (fact in goal.sources)
                # Solving for anything but a whole term may divide by zero or lose a root.
                summands = (summand for side in (fact.left, fact.right) for summand in iterate_summands(side))
                if fact.is_local or is_solved and rule.pattern not in summands:
                    successor = replace(successor, is_speculative=True)
                yield successor, cost
        for successor in self._apply_conventions(goal):
            yield successor, self.compute_cost(successor) + 0.4

    def _solve_fact(
        self, fact: Fact, goal: Goal, unmatched: frozenset[Node], subtrees: frozenset[Node]
    ) -> list[RewriteRule]:
        """Solve an equation that has at most one feature beyond those of `goal` for its atoms among `unmatched`."""
        if fact.sign != "=" or fact.role == Role.CLAIM or fact.formula.node_count > _MAX_SOLVED_NODE_COUNT:
            return []
        get_features = self.features.get_features
        if len(get_features(fact.formula) - get_features(goal.left) - get_features(goal.right)) > 1:
            return []
        shared = (atom for atom in find_inner_atoms(fact.formula) if atom in subtrees and fact not in goal.sources)
        atoms = [atom for atom in shared if atom.op != NodeKind.NAME or get_features(atom) & unmatched]
        return [rule for atom in atoms[:_MAX_SOLVED_ATOMS] if (rule := build_solved_rule(fact.left, fact.right, atom))]

    def _apply_conventions(self, goal: Goal) -> Iterator[Goal]:
        """Yield `goal` with each convention applied everywhere at once."""
        groups: dict[tuple[str, bool, NodeKind], list[RewriteRule]] = {}
        for part in goal.subtrees:
            if part not in self._conventions:
                self._conventions[part] = list(find_conventions(part, self.step.symbols))
            for convention in self._conventions[part]:
                key = convention.description, convention.is_firm, convention.value.op
                groups.setdefault(key, []).append(RewriteRule(part, convention.value))
        for (description, is_firm, _), rules in groups.items():
            successor = goal
            for rule in rules:
                successor = self._apply_rule(successor, rule) or successor
            if successor is not goal:
                is_speculative = goal.is_speculative or not is_firm
                yield replace(successor, sources=(*goal.sources, description), is_speculative=is_speculative)

    def expand_definitions(self, goal: Goal) -> Goal:
        """Return `goal` with the nearest definition in place of each atom that has one."""
        definitions: dict[Node, tuple[Fact, RewriteRule]] = {}
        for fact, rules in self.fact_rules:
            if fact.sign == "=" and is_atom(fact.left) and rules and rules[0].pattern == fact.left:
                is_explicit = rules[0].value.ops.isdisjoint(APPLICATIONS) or rules[0].variables
                if is_explicit and (fact.right.free_names or not fact.is_local):
                    definitions.setdefault(fact.left, (fact, rules[0]))
        applied_rules: list[RewriteRule] = []
        for _ in range(3 * MAX_SUBSTITUTIONS):
            for fact, rule in definitions.values():
                is_circular = applied_rules.count(rule) > 2 or any(rule.pattern == r.value for r in applied_rules)
                if not is_circular and (successor := self._apply_rule(goal, rule, fact)) is not None:
                    goal = replace(successor, is_speculative=goal.is_speculative or fact.is_local)
                    applied_rules.append(rule)
                    break
            else:
                break
        return goal

    def build_model_goal(self, goal: Goal) -> Goal:
        """Return `goal` at the points that satisfy each definition, and the nearest other equations in its names."""
        model = self.expand_definitions(goal)
        get_features = self.features.get_features
        own_features = get_features(model.left) | get_features(model.right)
        constraints: dict[Node, tuple[Source, ...]] = {}
        for fact in self.step.facts if not goal.variables else ():
            if fact.sign != "=" or fact.is_definition or fact in model.sources or fact.section_distance:
                continue
            equation = self.expand_definitions(Goal(fact.left, "=", fact.right, (fact.left, fact.right), (fact,)))
            formula = make_relation("=", equation.left, equation.right)
            is_among_own = formula.free_names and get_features(formula) <= own_features
            if is_among_own and equation.left != equation.right and len(constraints) < MAX_CONSTRAINTS:
                constraints.setdefault(formula, equation.sources)
        sources = dict.fromkeys((*model.sources, *(source for each in constraints.values() for source in each)))
        return replace(model, sources=tuple(sources), constraints=tuple(constraints))
