"""Unknown functions, remainders, derivatives and limits: what depends on a variable."""

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_base_symbol
from checker.language import calculus
from checker.notes.binding.nodes import (
    collect_stems,
    get_stem,
    is_remainder,
)
from checker.notes.inference.kinds import ROW
from checker.notes.lowering import functions, remainders
from checker.notes.lowering.atoms import FUNCTION_FACTS
from checker.notes.lowering.definitions import is_same_quantity
from checker.notes.lowering.moments import MomentBuilder
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    INFINITY,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    make_name,
)

VALUELESS_OPS = frozenset(("relation", "and", "run", "label", "dots", "set", "list", "none", "law"))
_DESCRIPTOR_LETTERS = ("\\sigma", "\\mu", "\\rho", "H", "I", "Corr", "corr", "Bias", "bias", "MSE", "median", "mode")


class ApplicationBuilder(MomentBuilder):
    def lower_application(self, node: Node) -> Term:
        head, *arguments = node.args
        if is_remainder(node):
            return self._lower_remainder(node)
        if (spectral := self._lower_spectral(node)) is not None:
            return spectral
        is_random = any(map(self.symbols.find_random_names, arguments))
        if get_letter(head) in _DESCRIPTOR_LETTERS and not head.args and is_random:
            return self.lower_opaque(node, by_outcome=False)  # H(X) describes X, and is no function of its value
        self.context.record_guess(
            GuessCode.UNKNOWN_FUNCTION,
            f"`{format_node(head)}` is any function",
            head,
            can_refute=node.op == NodeKind.APPLY and "\\mathrm" not in head.text,
        )
        siblings = [part for part in self.parts if part.op == node.op and part.args[0].text == head.text]
        function_facts = sorted(self.symbols.get_predicates(head) & FUNCTION_FACTS)
        has_plain_arguments = all(
            arg.op == NodeKind.NAME and arg not in self.scope for each in (node, *siblings) for arg in each.args[1:]
        )
        dependence = self.find_dependence(node)
        is_table = not dependence.variables and not function_facts and (siblings == [node] or has_plain_arguments)
        is_table = is_table and not self.find_hidden_parameters(node)
        if is_table or any(arg.ops & VALUELESS_OPS - {"list", "none"} or arg.op == NodeKind.LIST for arg in arguments):
            return self.lower_opaque(node)
        subscripts, counters, parameters = self.find_dependence(Node(NodeKind.LIST, head.args))
        label = make_name(head.text, *subscripts.args)
        counters += (outcome for outcome, _ in self.get_outcomes(head))
        facts, shape = self.infer_declaration(node)
        values = [*map(self.lower_node, arguments), *parameters, *counters]
        hidden = [each for each in self.find_hidden_parameters(node) if each not in node.free_names]
        names = (name for argument in arguments for name in sorted(argument.free_names, key=repr) if not name.args)
        hidden += (each for name in names for each in self.find_varying_entries(name))
        values += map(self.lower_node, hidden)
        spelling = format_node(label) + "^-1" * (node.op == NodeKind.INVERSE)
        facts += function_facts if node.op == NodeKind.APPLY and len(values) == 1 else []
        return self.build_unknown((node.op, label), spelling, values, True, *facts, shape=shape)

    def _lower_remainder(self, node: Node) -> Term:
        variable, point, is_certain = remainders.find_limit(node)
        description = f"`{format_node(variable)}` tends to {format_node(point)}"
        # Without other terms, as in f = O(x^2), nothing shows the direction.
        has_terms = any(part.op == NodeKind.ADD and node in part.args for part in self.parts)
        self.context.record_guess(
            GuessCode.STANDARD_NOTATION,
            description,
            node,
            can_confirm=is_certain or has_terms,
            can_refute=is_certain or has_terms and not self._has_higher_power(node, variable),
        )
        build_order = calculus.little_o if node.args[0].text == "o" else calculus.big_o
        return build_order(self.lower_node(node.args[1]), self.lower_node(variable), self.lower_bound(point))

    def _has_higher_power(self, remainder: Node, variable: Node) -> bool:
        """Return whether a power of `variable` above that of `remainder` stands beside it, as at infinity."""
        sums = (part for part in self.parts if part.op == NodeKind.ADD and remainder in part.args)
        powers = (
            each for part in sums for each in part.subtrees if each.op == NodeKind.POW and each.args[0] == variable
        )
        exponents = {power: int(power.args[1].text) for power in powers if power.args[1].text.isdigit()}
        return max(exponents.values(), default=0) > exponents.get(remainder.args[1], 1)

    def _lower_spectral(self, node: Node) -> Term | None:
        """Lower a rank, an extreme eigenvalue or singular value, or a Dirac delta."""
        head, *arguments = node.args
        if node.op != NodeKind.APPLY or len(arguments) != 1 or head in self.context.defined_heads:
            return None
        is_difference = arguments[0].op == NodeKind.ADD and any(
            part.op in (NodeKind.INTEGRAL, NodeKind.OVER) for part in self.parts
        )
        if head == make_name("\\delta") and is_difference and self.evaluates_integrals:
            self.context.record_guess(GuessCode.STANDARD_NOTATION, "`delta` is the Dirac delta", head, can_refute=False)
            return calculus.dirac(self.lower_node(arguments[0]))
        build_value = functions.SPECTRAL_FUNCTIONS.get((get_letter(head), *map(get_letter, head.args)))
        return build_value(matrix) if build_value and (matrix := self.lower_node(arguments[0])).shape else None

    def lower_at(self, body: Node, variable: Node, point: Node, side: str = "") -> Term:
        facts, shape = self.infer_declaration(variable)
        x = self.create_variable(variable, *facts, shape=shape)
        with self.bind_variable(variable, x):
            value = self.lower_node(body)
        if not side and INFINITY not in point.subtrees:
            target = self.lower_node(point)
            return make_term(Op.AT, (value, x, build.zeros_like(x) if target is build.ZERO else target))
        is_from_above = side == "+-" and point == ZERO and "positive" in facts
        return make_term(Op.LIMIT, (value, x, self.lower_bound(point)), "+" if is_from_above else side or "+-")

    def lower_derivative(self, node: Node) -> Term:
        body, variable = node.args
        is_row = variable.op == NodeKind.TRANSPOSE
        variable = variable.args[0] if is_row else variable
        names = [name for name in variable.free_names if name in self.varying]
        target = variable if variable.op == NodeKind.NAME else names[0] if len(names) == 1 else None
        if target is None:
            return self.lower_opaque(node)
        by = self.lower_node(target)
        if by.op == Op.NOTATION and not self.get_outcomes(target) and target == variable:
            # The variable is itself a function of another, as in the chain rule.
            x = self.create_variable(target, shape=by.shape)
            with self.bind_variable(target, x):
                value = self.lower_node(body)
            if x not in value.free_symbols:
                return self.lower_opaque(node)
            slope = make_term(Op.AT, (make_term(Op.DERIVATIVE, (value, x)), x, by))
        elif by.op in (Op.SYMBOL, Op.MEMBER, Op.ENTRY) and self._shows_dependence(body, target, by):
            slope = make_term(Op.DERIVATIVE, (self.lower_node(body), by))
            if target != variable:
                slope /= make_term(Op.DERIVATIVE, (self.lower_node(variable), by))
        else:
            return self.lower_opaque(node)
        is_gradient = functions.is_vector(slope) and by.shape is not None
        if self.shapes.kinds.get(node) == ROW and not is_row:
            self.context.record_guess(
                GuessCode.ASSUMED_SHAPE, f"the derivative by `{format_node(target)}` is a row", node
            )
        return slope.T if is_gradient and (is_row or self.shapes.kinds.get(node) == ROW) else slope

    def _shows_dependence(self, body: Node, variable: Node, by: Term) -> bool:
        """Return whether the term of `body` has all the dependence on `variable` that the author may mean."""
        symbol = get_base_symbol(by)
        laws = (
            each
            for each in self.symbols.select_assumptions(Predicate.DISTRIBUTED)
            if variable in each.arguments[0].free_names
        )
        modelled = [part for part in body.subtrees if part.op == NodeKind.PROB or part in self.randomness.moments]
        if not collect_stems(*modelled).isdisjoint(get_stem(each.symbol) for each in laws):
            return False  # the distribution varies, and the finite model would hold it fixed
        bound_names = {name for part in body.subtrees for name in part.bound_variables}
        heads = {part.args[0] for part in body.subtrees if part.op in (NodeKind.APPLY, NodeKind.PROB)}
        for name in body.free_names - heads - {variable}:
            stated = self.symbols.find_assumptions(name, Predicate.DEPENDENT)
            keys = {self.symbols.get_key(each) for entry in stated if entry.polarity for each in entry.arguments}
            is_part = is_same_quantity(name, variable) and not (name.args and variable.args)
            if not is_part and self.symbols.get_key(variable) not in keys:
                continue
            if name.free_names & bound_names:
                is_shown = is_part and self.indices.find_whole(name) == variable
            else:
                is_shown = symbol in self.lower_node(name).free_symbols or self._is_argument_only(name, body)
            if not is_shown:
                return False
        if symbol in self.lower_node(body).free_symbols:
            return True
        return all(self._is_stated_constant(name, variable) for name in body.free_names)

    @staticmethod
    def _is_argument_only(name: Node, body: Node) -> bool:
        """An unknown function of a vector depends on its entries, even where the vector is read as one number."""
        users = (part for part in body.subtrees if name in part.args)
        return name != body and all(part.op in (NodeKind.APPLY, NodeKind.LIST) for part in users)

    def _is_stated_constant(self, name: Node, variable: Node) -> bool:
        stated = self.symbols.find_assumptions(name, Predicate.DEPENDENT)
        is_denied = any(not each.polarity and variable in each.arguments for each in stated)
        return is_denied or name.text in ("c", "C") or self.symbols.has_predicate(name, Predicate.CONSTANT)
