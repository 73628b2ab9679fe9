"""Derives the right side of an equation or a proportionality from its left side.

Both sides are rewritten until the model of `model.py` finds that algebra joins them. The chain runs down the left
side, through the common form, and back up the right side. The engine verifies each of its links.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from checker.engine.closed_forms import is_unevaluated
from checker.engine.enclosures import has_rounded_numbers
from checker.engine.tidying import count_printed_nodes, tidy_term
from checker.explanation import rewrites
from checker.explanation.cross_terms import split_cross_term
from checker.explanation.evaluation import evaluate_formula
from checker.explanation.laws import Comparison, list_names, list_notations
from checker.explanation.model import Law
from checker.explanation.naming import (
    count_summands,
    get_unordered_key,
    list_bracketed_sums,
    list_operations,
    name_laws,
    name_method,
    split_phrases,
)
from checker.explanation.notations import (
    describe_definition,
    get_definition,
    get_text,
    has_only_numbers,
    is_expectation,
    is_probability,
    list_model_statements,
    walk_printed,
)
from checker.explanation.sides import Side
from checker.explanation.steps import Scope, Step, join_phrases
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_base_symbol, replace_args, walk_terms

_MIN_COMMON_FORM_LIMIT = 45  # nodes that a common form may have, however short the sides are
_MAX_STEPS = 5
_CONSTANT_RULES = {Op.PROPORTIONAL: "a constant factor", Op.OFFSET: "constant terms"}
_OBSCURING_OPERATIONS = frozenset((Op.ENTRY, Op.TABULATE, Op.INDICATOR, Op.PIECEWISE, "log", "exp", "erf", "gamma"))


def build_relation(before: Term, after: Term, relation: Op, variables: Sequence[Term] = ()) -> Term:
    if relation in (Op.PROPORTIONAL, Op.OFFSET):
        return make_term(relation, (before, after, make_term(Op.VARIABLES, tuple(variables))))
    return make_term(relation, (before, after))


def reverse_steps(side: Side) -> list[Step]:
    """Return the steps from the last term of `side` back to its start."""
    terms = [side.start, *(step.term for step in side.steps)]
    return [replace(step, term=term) for step, term in zip(side.steps, terms, strict=False)][::-1]


def verify_steps(start: Term, steps: Sequence[Step], scope: Scope, variables: Sequence[Term] = ()) -> list[Step]:
    """Return `steps` with their claims and premises. A step that is not verified is merged into the next one."""
    verified: list[Step] = []
    skipped: list[Step] = []
    for step in steps:
        skipped.append(step)
        relation = next((part.relation for part in skipped if part.relation != Op.EQ), None) or Op.EQ
        previous = verified[-1].term if verified else start
        claim = scope.apply_assignment(build_relation(previous, step.term, relation, variables))
        if get_text(previous) == get_text(step.term):
            skipped = []
        elif scope.verify_claim(claim).verdict.holds:
            uses = (*(formula for part in skipped for formula in part.uses), *scope.find_used_premises(claim))
            verified.append(
                Step(
                    step.term,
                    join_phrases([phrase for part in skipped for phrase in split_phrases(part.rule)]),
                    uses,
                    relation,
                    claim,
                )
            )
            skipped = []
    return verified


def _shorten_chain(steps: list[Step]) -> list[Step]:
    """Merge consecutive steps that unfold definitions, the longest row first, until at most `_MAX_STEPS` remain."""
    while len(steps) > _MAX_STEPS:
        candidates = [index for index, pair in enumerate(pairwise(steps)) if all(step.is_unfolding for step in pair)]
        if not candidates:
            break
        index = max(candidates, key=lambda index: count_printed_nodes(steps[index].term))
        first, second = steps[index : index + 2]
        rule = join_phrases([*split_phrases(first.rule), *split_phrases(second.rule)])
        steps[index : index + 2] = [replace(second, rule=rule, uses=first.uses + second.uses)]
    return steps


def simplify_side(side: Side, kept: frozenset[str] = frozenset()) -> None:
    """Evaluate the operations of calculus in `side`, at the scope's assignment if it has one."""
    side.take_derivatives(kept)
    side.substitute_points()
    side.substitute_assignment()
    _evaluate_operators(side, kept)


def _evaluate_operators(side: Side, kept: frozenset[str]) -> None:
    """Evaluate the operators of `side`, after unfolding the notations that hide one. Without a closed form, unfold
    nothing.
    """
    term, steps = side.term, list(side.steps)

    def hides_operator(node: Term) -> bool:
        if get_text(node) in kept or get_definition(node).op == Op.EXPECT:
            return False
        is_statistic = describe_definition(node)[0].startswith("the definition of")
        return is_statistic or any(map(is_unevaluated, walk_terms(node)))

    side.unfold_names(lambda node: hides_operator(node) and not is_expectation(node))
    if sum(map(is_expectation, walk_printed(side.term))) == 1:
        side.unfold_names(hides_operator)
    variables = {node.args[1] for node in walk_printed(side.term) if node.op == Op.LIMIT}
    side.unfold_names(lambda node: not variables.isdisjoint(node.free_symbols) and not is_expectation(node))
    step_count = len(side.steps)
    side.apply_lhopital()
    side.evaluate_operators(kept)
    if len(side.steps) == step_count:
        side.term, side.steps = term, steps


class ChainBuilder:
    def __init__(self, left: Term, right: Term, scope: Scope, comparison: Comparison) -> None:
        self.scope, self.comparison = scope, comparison
        self.left, self.right = self.sides = Side(left, scope), Side(right, scope)

    def build_steps(self) -> list[Step] | None:
        """Return the verified steps from the left side to the right side, or None."""
        if self._needs_probabilities():
            for side in self.sides:
                side.evaluate_probabilities()
        for _ in self._evaluate_sides():
            if self._are_joined():
                self._apply_laws()
                break
        else:
            self._unfold_unshared_names()
        self._drop_constants()
        links = self._join_sides()
        steps = _shorten_chain([*self.left.steps, *links, *reverse_steps(self.right)])
        if not steps:
            return None
        steps[-1] = replace(steps[-1], term=self.right.start)
        verified = verify_steps(self.left.start, steps, self.scope, self.comparison.variables)
        return verified if verified and get_text(verified[-1].term) == get_text(self.right.start) else None

    def _needs_probabilities(self) -> bool:
        """Return whether the claim is about numbers, and does not follow from the rules of probability alone."""
        left, right = self.left.term, self.right.term
        probabilities = [node for node in walk_terms(left, right) if is_probability(node)]
        if not probabilities or left.free_symbols or right.free_symbols:
            return False
        tables = frozenset(
            name for name, family in list_names(left, right).items() if family == "the given distribution"
        )
        return not self.comparison.holds(left, right, frozenset(Law) - {Law.INDEPENDENCE}, tables)

    def _are_joined(self) -> bool:
        return self.comparison.holds(self.left.term, self.right.term)

    def _get_shared_texts(self) -> frozenset[str]:
        return frozenset(self.left.get_texts() & self.right.get_texts())

    def _evaluate_sides(self) -> Iterator[None]:
        """Apply the steps that the model cannot, and yield before each group of them."""
        yield
        for is_thorough in (False, True):
            for side in self.sides:
                derivatives = {get_text(node) for node in walk_printed(side.term) if node.op == Op.DERIVATIVE}
                side.take_derivatives(() if is_thorough else derivatives & self._get_shared_texts())
                yield
        for side in self.sides:
            side.substitute_points()
            side.substitute_assignment()
        yield
        premises = self.scope.find_used_premises(self._build_claim(self.left.term, self.right.term))
        for side in self.sides:
            side.apply_premises(premises)
            yield
        for side in self.sides:
            _evaluate_operators(side, self._get_shared_texts())
            yield
        if any(premise.op in (Op.EQ, Op.FORALL) for premise in premises):
            self._unfold_unshared_names()
            for side in self.sides:
                side.apply_premises(premises)
                yield

    def _build_claim(self, before: Term, after: Term) -> Term:
        relation = build_relation(before, after, self.comparison.relation, self.comparison.variables)
        return self.scope.apply_assignment(relation)

    def _unfold_unshared_names(self) -> None:
        variables = set(map(get_base_symbol, self.comparison.variables))

        def is_unshared(shared: Collection[str], node: Term) -> bool:
            is_constant = bool(variables) and variables.isdisjoint(node.free_symbols)
            is_marginal = describe_definition(node)[0] == "the sum rule of probability"
            return not (get_text(node) in shared or is_expectation(node) or is_constant or is_marginal)

        for _ in range(2):
            self.left.unfold_names(partial(is_unshared, list_names(self.right.term)), max_depth=1)
            self.right.unfold_names(partial(is_unshared, self.left.get_texts()), max_depth=1)

    def _find_laws(self) -> frozenset[Law]:
        requirements = self.comparison.find_requirements(self.left.term, self.right.term)
        return requirements.laws if requirements else frozenset()

    def _apply_laws(self) -> None:
        """Add a step for each definition and law that the sides need, and that has a rewrite of its own."""
        self._split_cross_terms()
        if requirements := self.comparison.find_requirements(self.left.term, self.right.term):
            needs_tables = any(
                get_text(node) in requirements.definitions and not self.scope.is_printable(get_definition(node))
                for node in list_notations(self.left.term, self.right.term)
            )
            for side in self.sides:
                side.unfold_names(
                    lambda node: (
                        get_text(node) in requirements.definitions and not (needs_tables and is_probability(node))
                    )
                )
        laws = self._find_laws()
        expand_logarithms = partial(
            rewrites.expand_logarithms, variables=set(map(get_base_symbol, self.comparison.variables))
        )
        for law, rewrite in ((Law.LOGARITHM, expand_logarithms), (Law.EXPONENT, rewrites.combine_powers)):
            for side in self.sides:
                if (law in laws or (law == Law.EXPONENT and Law.PRODUCT in laws)) and side.apply_rewrite(rewrite, law):
                    laws = self._find_laws()
        if Law.GAMMA in laws:
            for side in self.sides:
                side.apply_rewrite(rewrites.convert_to_gammas, "the definition by factorials or gamma functions")
        if Law.CYCLIC_TRACE in laws:
            self._convert_to_traces()

    def _split_cross_terms(self) -> None:
        for side, other in (self.sides, self.sides[::-1]):
            if steps := split_cross_term(side.term, other.term, self.scope):
                before, after = (
                    self.comparison.find_requirements(term, other.term) for term in (side.term, steps[-1].term)
                )
                if (
                    before
                    and after
                    and after.definitions <= before.definitions
                    and after != before
                    and (side is self.left or before.definitions)
                ):
                    for step in steps:
                        side.add_step(step.term, step.rule, step.uses)
                    return

    def _convert_to_traces(self) -> None:
        for side, other in (self.sides, self.sides[::-1]):
            if any(node.op == Op.TRACE for node in walk_printed(other.term)):
                kept = {get_text(node) for node in walk_printed(tidy_term(other.term))}
                traces, rotated = (rewrites.convert_forms_to_traces(side.term, kept, rotate=r) for r in (False, True))
                is_sufficient = self.comparison.holds(rotated, other.term, frozenset(Law) - {Law.CYCLIC_TRACE})
                if is_sufficient and side.add_step(traces, Law.SCALAR_TRACE):
                    side.add_step(rotated, Law.CYCLIC_TRACE)
                    return

    def _remove_constants(self, node: Term) -> Term:
        symbols = set(map(get_base_symbol, self.comparison.variables))
        if self.comparison.relation == Op.EQ or node.shape is not None:
            return node
        is_offset = self.comparison.relation == Op.OFFSET
        return (rewrites.drop_constant_terms if is_offset else rewrites.drop_constant_factors)(node, symbols)

    def _drop_constants(self) -> None:
        relation = self.comparison.relation
        for side in self.sides if relation != Op.EQ else ():
            if not Comparison().holds(self.left.term, self.right.term):
                verb = "dropping" if side is self.left else "restoring"
                side.apply_rewrite(self._remove_constants, f"{verb} {_CONSTANT_RULES[relation]}", relation)

    def _join_sides(self) -> list[Step]:
        """Return the steps from the last term of the left side to that of the right side."""
        left, right = self.left.term, self.right.term
        step_count = len(self.left.steps) + len(self.right.steps)
        is_reordering = get_unordered_key(left) == get_unordered_key(right)
        if is_reordering and step_count:
            return self._merge_sides()
        direct = self._build_link(left, right)
        keeps_brackets = step_count and list_bracketed_sums(left) == list_bracketed_sums(right) != set()
        has_traces = any(step.rule == Law.CYCLIC_TRACE for side in self.sides for step in side.steps)
        middle = None if is_reordering or keeps_brackets or has_traces else self._find_common_form()
        if (
            middle is None
            and step_count < 2
            and (not is_reordering or has_only_numbers(left) or has_only_numbers(right))
        ):
            middle = self._find_intermediate_form()
        if middle is None:
            return [direct]
        links = [self._build_link(left, middle), self._build_link(middle, right)]
        is_redundant = step_count > 1 and any(link.rule == direct.rule for link in links[step_count < 4 :])
        return [direct] if is_redundant else links

    def _merge_sides(self) -> list[Step]:
        """Join sides that differ only in order. A row is needed only if much is rearranged."""
        left, right = self.left.term, self.right.term
        is_only_step = [step.is_unfolding for side in self.sides for step in side.steps] == [True]
        if get_text(left) != get_text(right) and (
            is_only_step or abs(count_printed_nodes(left) - count_printed_nodes(right)) > 2
        ):
            return [self._build_link(left, right)]
        if not self.right.steps:
            self.left.steps[-1] = replace(self.left.steps[-1], term=right)
        return []

    def _find_intermediate_form(self) -> Term | None:
        """Return a side with its operands evaluated if it has only numbers, or else with its brackets expanded."""
        terms = self.left.term, self.right.term
        for term in terms:
            if has_only_numbers(term) and term.op in (Op.ADD, Op.MUL, Op.DIV) and not has_rounded_numbers(term):
                form = replace_args(term, map(tidy_term, term.args))
            else:
                form = rewrites.multiply_out(term)
                if count_summands(form) <= count_summands(term) or count_summands(form) in map(count_summands, terms):
                    continue
            if get_text(form) not in map(get_text, terms) and count_printed_nodes(form) <= 2 * _MIN_COMMON_FORM_LIMIT:
                return form
        return None

    def _find_common_form(self) -> Term | None:
        """Return the expanded form of the sides, if it is short and is neither of them."""
        terms = self.left.term, self.right.term
        if has_rounded_numbers(*terms):
            exact = [term for term in terms if not has_rounded_numbers(term)]
            evaluation = evaluate_formula(exact[0], self.scope, keep_names=False) if exact else None
            forms = [evaluation.get_shortest_form()] if evaluation else []
        else:
            evaluations = [evaluate_formula(term, self.scope) for term in terms]
            expanded = [evaluation.forms[1] for evaluation in evaluations if evaluation and evaluation.forms[1:]]
            forms = [self._remove_constants(rewrites.combine_powers(form)) for form in expanded]
        limit = max(_MIN_COMMON_FORM_LIMIT, *(count_printed_nodes(term) * 3 // 2 for term in terms))
        keys = set(map(get_unordered_key, terms))
        if not forms or not keys.isdisjoint(map(get_unordered_key, forms)):
            return None
        form = min(forms, key=count_printed_nodes)
        operations = list_operations(*terms)
        new_operations = list_operations(form) - operations - ({Op.ENTRY} if Op.BLOCK in operations else set())
        if count_printed_nodes(form) > limit or new_operations & _OBSCURING_OPERATIONS:
            return None
        requirements = self.comparison.find_requirements(terms[0], form)
        return None if requirements and requirements.definitions else form

    def _build_link(self, before: Term, after: Term) -> Step:
        """Return the step from `before` to `after`, named by the model if that can, and otherwise by the prover."""
        variables = self.comparison.variables
        for comparison in dict.fromkeys((Comparison(), self.comparison)):
            if requirements := comparison.find_requirements(before, after):
                named = [node for node in list_notations(before, after) if get_text(node) in requirements.definitions]
                definitions, laws = list(map(describe_definition, named)), requirements.laws
                if any(rule == "the given distribution" for rule, _ in definitions):
                    definitions = [item for item in definitions if not item[0].endswith("of probability")]
                    laws -= {Law.SUM, Law.NORMALISATION, Law.INDEPENDENCE}
                phrases = list(dict.fromkeys(rule for rule, _ in definitions))[:2]
                if laws or not phrases:
                    phrases += split_phrases(name_laws(before, after, laws, variables))
                uses = [formula for _, formulas in definitions for formula in formulas]
                uses += list_model_statements(before, after) if Law.INDEPENDENCE in laws else ()
                uses += (make_term(Op.FACT, (matrix,), "symmetric") for matrix in requirements.symmetric_matrices)
                return Step(
                    after, self._add_constant_rule(join_phrases(phrases), comparison), tuple(uses), comparison.relation
                )
        if has_rounded_numbers(before, after):
            return Step(after, "arithmetic, to the printed digits")
        for comparison in dict.fromkeys((Comparison(), self.comparison)):
            claim = self.scope.apply_assignment(build_relation(before, after, comparison.relation, variables))
            if proof := self.scope.prove_claim(claim):
                rule = name_method(proof.method, before, after)
                uses = list_model_statements(before, after) if "given distribution" in rule else []
                return Step(after, self._add_constant_rule(rule, comparison), tuple(uses), comparison.relation)
        return Step(after, "simplification", (), self.comparison.relation)

    def _add_constant_rule(self, rule: str, comparison: Comparison) -> str:
        return rule if comparison.relation == Op.EQ else f"{rule}, up to {_CONSTANT_RULES[comparison.relation]}"
