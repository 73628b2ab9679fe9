"""One side of a claim, and the steps that rewrite it: definitions, values, premises and the operations of calculus."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from checker.engine.closed_forms import is_unevaluated
from checker.engine.tidying import build_product, count_printed_nodes, tidy_term
from checker.explanation import rewrites
from checker.explanation.evaluation import evaluate_formula, find_antiderivative
from checker.explanation.integrals import rewrite_standard_integral
from checker.explanation.model import Law
from checker.explanation.naming import count_summands, get_unordered_key, name_derivative_rules, split_phrases
from checker.explanation.notations import (
    describe_definition,
    get_definition,
    get_text,
    is_expectation,
    is_named,
    list_model_statements,
    remove_brackets,
    rewrite_subterms,
    substitute_values,
    walk_printed,
)
from checker.explanation.steps import Scope, Step, join_phrases
from checker.ir import build
from checker.ir.build import ONE, ZERO
from checker.ir.operators import BINDERS, Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_base_symbol, replace_args, replace_subterms, substitute, walk_terms

_FOLLOWING_RULES = {"an antiderivative": "substituting the limits", "completing the square": "the Gaussian integral"}
MAX_ROW_NODES = 260
_MAX_UNFOLDINGS, _MAX_LHOPITAL_STEPS = 4, 3
_MAX_DISTRIBUTED_NODES, _MAX_DETAILED_NODES = 90, 40
_MAX_RAW_EXCESS = 16  # nodes by which an unsimplified derivative may exceed twice its shortest form


class Side:
    def __init__(self, start: Term, scope: Scope) -> None:
        self.start, self.scope = start, scope
        self.term = remove_brackets(start)
        self.steps: list[Step] = []

    def add_step(self, term: Term, rule: str, uses: Iterable[Term] = (), relation: Op = Op.EQ) -> bool:
        """Append a step to `term`, unless it changes nothing or cannot be shown. Return whether it was appended."""
        if get_text(term) == get_text(self.term) or not self.scope.is_printable(term):
            return False
        if count_printed_nodes(term) > max(MAX_ROW_NODES, count_printed_nodes(self.term)):
            return False
        self.term = remove_brackets(term)
        self.steps.append(Step(self.term, rule, tuple(uses), relation))
        return True

    def apply_rewrite(self, rewrite: Callable[[Term], Term], rule: str, relation: Op = Op.EQ) -> bool:
        """Append a step by `rewrite`, unless it only reorders the term."""
        term = rewrite(self.term)
        return get_unordered_key(term) != get_unordered_key(self.term) and self.add_step(term, rule, (), relation)

    def get_texts(self) -> set[str]:
        return {get_text(node) for node in walk_printed(self.term)}

    def unfold_names(self, is_selected: Callable[[Term], bool], max_depth: int = _MAX_UNFOLDINGS) -> None:
        """Unfold the selected notations, with one step for each level of nesting."""
        for _ in range(max_depth):
            if not self._unfold_outermost(rewrite_subterms, is_selected):
                return

    def _unfold_outermost(self, traverse: Callable[..., Term], is_selected: Callable[[Term], bool]) -> bool:
        unfolded: list[Term] = []

        def unfold_node(node: Term) -> Term | None:
            if not (is_named(node) and is_selected(node) and self.scope.is_printable(get_definition(node))):
                return None
            unfolded.append(node)
            has_literals = describe_definition(node)[0] == "the formula of the distribution" and any(
                arg is ZERO or arg is ONE or arg.op in (Op.ZEROS, Op.IDENTITY) for arg in node.args
            )
            return tidy_term(get_definition(node)) if has_literals else get_definition(node)

        term = traverse(self.term, unfold_node)
        descriptions = list(map(describe_definition, unfolded))
        uses = [formula for _, formulas in descriptions for formula in formulas]
        if len(unfolded) == 1 and unfolded[0] is self.term:  # the row is itself the definition
            uses = [formula for formula in uses if formula.op != Op.EQ]
        if not (unfolded and self.add_step(term, join_phrases([rule for rule, _ in descriptions]), uses)):
            return False
        self.steps[-1] = replace(self.steps[-1], is_unfolding=True)
        return True

    def take_derivatives(self, kept: Collection[str] = ()) -> None:
        """Evaluate each derivative whose text is not in `kept`."""
        self.unfold_names(lambda node: _contains_operation(node, Op.DERIVATIVE, Op.AT) and not is_expectation(node))
        derivatives = [node for node in walk_printed(self.term) if node.op == Op.DERIVATIVE]
        if all(get_text(node) in kept for node in derivatives):
            return

        def rewrite_bodies(root: Term, rewrite: Callable[[Term, Term], Term]) -> Term:
            return rewrite_subterms(
                root,
                lambda node: (
                    rewrites.replace_body(node, rewrite(node.args[0], get_base_symbol(node.args[1])))
                    if node.op == Op.DERIVATIVE and get_text(node) not in kept
                    else None
                ),
            )

        def unfold_bodies(root: Term, unfold: Callable[[Term], Term | None]) -> Term:
            return rewrite_bodies(
                root,
                lambda body, symbol: rewrite_subterms(
                    body, lambda node: unfold(node) if symbol in node.free_symbols else node
                ),
            )

        for _ in range(_MAX_UNFOLDINGS):
            if not self._unfold_outermost(unfold_bodies, lambda node: not is_expectation(node)):
                break
        self.apply_rewrite(
            lambda root: rewrite_bodies(root, lambda body, symbol: rewrites.expand_logarithms(body, [symbol])),
            Law.LOGARITHM,
        )
        if (
            not kept
            and count_printed_nodes(rewrites.distribute_derivatives(self.term)) <= _MAX_DISTRIBUTED_NODES
            and any(node.args[0].op == Op.ADD for node in walk_printed(self.term) if node.op == Op.DERIVATIVE)
        ):
            self.apply_rewrite(rewrites.distribute_derivatives, "differentiating term by term")
        is_short = len(self.steps) < 2 and count_printed_nodes(self.term) <= _MAX_DETAILED_NODES
        if is_short and self.term.op == Op.DERIVATIVE and (applied := rewrites.apply_derivative_rule(self.term)):
            self.add_step(*applied)
        for _ in range(2):
            self._differentiate_innermost(kept)

    def _differentiate_innermost(self, kept: Collection[str]) -> None:
        rules: list[str] = []

        def differentiate_node(node: Term) -> Term | None:
            if node.op != Op.DERIVATIVE or not is_unevaluated(node) or get_text(node) in kept:
                return None
            if any(part.op == Op.DERIVATIVE and is_unevaluated(part) for part in walk_printed(node.args[0])):
                return None
            if (evaluation := evaluate_formula(node, self.scope)) is None:
                return None
            forms = [form for form in evaluation.forms if not _contains_operation(form, Op.INDICATOR)]
            raw, shortest = (forms or evaluation.forms)[0], min(forms or evaluation.forms, key=count_printed_nodes)
            is_short = count_printed_nodes(raw) <= min(
                2 * count_printed_nodes(shortest), count_printed_nodes(shortest) + _MAX_RAW_EXCESS
            )
            rules.extend(split_phrases(name_derivative_rules(node)))
            return raw if is_short else shortest

        term = rewrite_subterms(self.term, differentiate_node)
        if rules:
            specific = [rule for rule in dict.fromkeys(rules) if rule != "differentiation"]
            self.add_step(tidy_term(term), join_phrases(specific[:4] or rules))

    def substitute_points(self) -> None:
        """Evaluate each AT, by substituting its value."""
        variables = {node.args[1] for node in walk_printed(self.term) if node.op == Op.AT}
        self.unfold_names(lambda node: not variables.isdisjoint(node.free_symbols) and not is_expectation(node))
        uses = []

        def substitute_node(node: Term) -> Term | None:
            if node.op != Op.AT or _contains_operation(node.args[0], Op.DERIVATIVE):
                return None
            uses.append(node.args[1].eq(node.args[2]))
            return substitute(node.args[0], {node.args[1]: node.args[2]})

        self.add_step(rewrite_subterms(self.term, substitute_node), "substituting the value", uses)

    def substitute_assignment(self) -> None:
        """Substitute the values of the scope's assignment."""
        if (assignment := self.scope.assignment) is None:
            return
        values = dict(zip(assignment.args[::2], assignment.args[1::2], strict=True))
        symbols = set(map(get_base_symbol, values))
        self.unfold_names(lambda node: not symbols.isdisjoint(node.free_symbols) and not is_expectation(node))
        term = replace_subterms(self.term, {name: value for name, value in values.items() if name.op != Op.SYMBOL})
        term = substitute_values(term, {name: value for name, value in values.items() if name.op == Op.SYMBOL})
        self.add_step(term, "substituting the claimed value", [assignment])

    def apply_premises(self, premises: Iterable[Term]) -> None:
        """Replace the left side of each equation in `premises` by its right side."""
        term, uses = self.term, list[Term]()
        for premise in premises:
            for equation in _list_instances(premise, term):
                for candidate in (term, tidy_term(term), rewrites.multiply_out(term)):
                    replaced = _apply_equation(candidate, equation)
                    if replaced is not candidate and replaced.error_message is None:
                        if not uses and count_summands(candidate) > count_summands(term):
                            self.add_step(candidate, "multiplying out")
                        term = replaced
                        uses.append(premise)
                        break
        self.add_step(term, "the premises" if len(set(uses)) > 1 else "the premise", uses)

    def evaluate_probabilities(self) -> None:
        """Replace each probability that is a number by its value. A lone probability is first unfolded once."""
        self.unfold_names(lambda node: node is self.term and not is_expectation(node), max_depth=1)

        def evaluate_node(node: Term) -> Term | None:
            if node.op == Op.SUM and not node.free_symbols and (terms := rewrites.enumerate_terms(node)):
                return rewrite_subterms(make_term(Op.ADD, terms), evaluate_node)
            if not is_named(node) or node.free_symbols:
                return None
            evaluation = evaluate_formula(node, self.scope, keep_names=False)
            return evaluation.get_shortest_form() if evaluation else None

        self.add_step(
            rewrite_subterms(self.term, evaluate_node),
            "the values of the probabilities",
            list_model_statements(self.term),
        )

    def apply_lhopital(self) -> None:
        """Differentiate the numerator and the denominator of each limit of the form 0/0."""

        def differentiate_ratio(node: Term) -> Term | None:
            if node.op != Op.LIMIT or node.args[0].op != Op.DIV or node.shape is not None:
                return None
            ratio, variable = node.args[:2]
            if not all(self.scope.prove_claim(rewrites.replace_body(node, part).eq(ZERO)) for part in ratio.args):
                return None
            evaluations = [evaluate_formula(part.diff(variable), self.scope) for part in ratio.args]
            derivatives = [evaluation.get_shortest_form() for evaluation in evaluations if evaluation]
            return rewrites.replace_body(node, tidy_term(replace_args(ratio, derivatives))) if derivatives[1:] else None

        for _ in range(_MAX_LHOPITAL_STEPS):
            if not self.add_step(rewrite_subterms(self.term, differentiate_ratio), "l'Hôpital's rule for 0/0"):
                return

    def evaluate_operators(self, kept: Collection[str]) -> None:
        """Replace each integral, limit, sum and expectation that has a closed form, unless its text is in `kept`."""
        methods: list[str] = []
        intermediates: dict[Term, tuple[Term, str]] = {}
        integrals = [node for node in walk_printed(self.term) if node.op == Op.INTEGRAL]
        has_nested_integrals = any(part in integrals for node in integrals for part in walk_printed(node.args[0]))

        def evaluate_node(node: Term) -> Term | None:
            if not (node.op in BINDERS or is_expectation(node)) or node.op in (Op.AT, Op.FORALL):
                return None
            if get_text(node) in kept:
                return node
            for keep_names in (True, False) if any(map(is_named, walk_printed(node))) else (True,):
                evaluation = evaluate_formula(node, self.scope, keep_names=keep_names)
                forms = [form for form in evaluation.forms if _is_simpler(form, node)] if evaluation else []
                if evaluation and forms:
                    names = _name_methods(evaluation.methods, node)
                    if (
                        node.op == Op.INTEGRAL
                        and not has_nested_integrals
                        and (row := self._find_integral_row(node, names))
                    ):
                        intermediates[node] = row
                        names = [_FOLLOWING_RULES.get(row[1], Law.GAMMA)]
                    methods.extend(names)
                    return min(forms, key=count_printed_nodes)
            return None

        term = rewrite_subterms(self.term, evaluate_node)
        if intermediates:
            replacements = {node: row[0] for node, row in intermediates.items()}
            rule = join_phrases([row[1] for row in intermediates.values()])
            self.add_step(rewrite_subterms(self.term, replacements.get), rule)
        if methods and get_unordered_key(term) != get_unordered_key(self.term):
            self.add_step(term, join_phrases(list(dict.fromkeys(methods))[:3]))

    def _find_integral_row(self, integral: Term, methods: list[str]) -> tuple[Term, str] | None:
        """Return the formula between `integral` and its value, which `methods` found, and the rule for it."""
        if methods != ["an antiderivative"]:
            return rewrite_standard_integral(integral, self.scope)
        bracket = find_antiderivative(integral, self.scope)
        return None if bracket is None else (bracket, methods[0])


def _name_methods(methods: Collection[str], node: Term) -> list[str]:
    noun = {Op.NOTATION: "expectation", Op.EXPECT: "expectation", Op.LARGEST: "maximum", Op.SMALLEST: "minimum"}
    generic = (
        "the premises",
        "differentiation",
        "matrix algebra",
        "the algebra of sums",
        "the algebra of products",
        "the laws of logarithms",
        "continuity",
        "a split into cases",
    )
    specific = [method for method in methods if method not in generic]
    return specific or [f"evaluating the {noun.get(node.op, node.op)}"]


def _count_operators(node: Term) -> tuple[int, int]:
    """Return the number of integrals, limits, expectations and series in `node`, and of its other binders."""
    operators = [part for part in walk_printed(node) if part.op in BINDERS or is_expectation(part)]
    unevaluated_count = sum(is_unevaluated(part) or is_expectation(part) for part in operators)
    return unevaluated_count, len(operators) - unevaluated_count


def _is_simpler(form: Term, node: Term) -> bool:
    return _count_operators(form) < _count_operators(node)


def _contains_operation(node: Term, *operations: Op) -> bool:
    return any(part.op in operations for part in walk_terms(node))


def _list_instances(premise: Term, term: Term) -> list[Term]:
    """Return the equations that `premise` states, for each index of `term` if it is quantified."""
    if premise.op == Op.AND:
        return [equation for part in premise.args for equation in _list_instances(part, term)]
    if premise.op == Op.FORALL:
        index = premise.args[1]
        indices = {
            key: None for node in walk_printed(term) if node.op in (Op.MEMBER, Op.ENTRY) for key in node.args[1:]
        }
        return [
            substitute(equation, {index: value})
            for equation in _list_instances(premise.args[0], term)
            for value in indices
        ]
    return [premise] if premise.op == Op.EQ and premise.args[0].free_symbols else []


def _apply_equation(root: Term, equation: Term) -> Term:
    """Replace the left side of `equation` in `root`, except under a derivative, since it holds only at a point."""
    left, value = equation.args
    key = get_unordered_key(left)
    word = left.args if left.op == Op.MUL and all(arg.shape is not None for arg in left.args) else ()

    def replace_node(node: Term) -> Term | None:
        if node.op == Op.DERIVATIVE:
            return node
        if get_unordered_key(node) == key:
            return build.zeros_like(left) if value is ZERO else value
        for start in range(len(node.args)) if word and node.op == Op.MUL else ():
            if node.args[start : start + len(word)] == word:
                factor = build.zeros_like(left) if value is ZERO else value
                return build_product((*node.args[:start], factor, *node.args[start + len(word) :]))
        return None

    return rewrite_subterms(root, replace_node)
