"""The engine's symbols for the names of one step, and for whatever in it has a value but no formula."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from checker.ir import build
from checker.ir.complex_values import COMPLEX_FACT
from checker.ir.operators import Op
from checker.ir.shapes import Shape
from checker.ir.terms import Term, make_term
from checker.language.notation import notation
from checker.notes.binding.nodes import PLACEHOLDER, is_bold
from checker.notes.binding.symbols import Origin
from checker.notes.inference.kinds import MATRIX, SCALAR
from checker.notes.inference.priors import find_stated_kind
from checker.notes.inference.solver import ShapeSolution
from checker.notes.lowering import declarations
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.definitions import is_same_quantity
from checker.notes.lowering.indices import IndexAnalysis, get_subscript_value
from checker.notes.lowering.names import format_node, format_node_latex
from checker.notes.lowering.records import GuessCode, LoweringCode, LoweringError
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import MINUS_ONE, ONE, Node, NodeKind, is_capital, is_word, make_name

_SMOOTH_FACTS = frozenset(("positive", "nonnegative", "unit", COMPLEX_FACT))
FUNCTION_FACTS = frozenset((Predicate.CONVEX, Predicate.CONCAVE, Predicate.INCREASING, Predicate.DECREASING))
_SIZE_LETTERS = frozenset("nNpdDkKmMq")
_INDEX_OPS = frozenset(("name", "number", "add", "neg", "mul"))
_ATOMS = (NodeKind.NAME, NodeKind.APPLY, NodeKind.INVERSE)


class Binding(NamedTuple):
    value: Term
    counter: Term | None  # the integer that counts the variable's values, if they are counted


class Dependence(NamedTuple):
    pattern: Node  # the formula, with placeholders for its indices
    counters: list[Term]
    variables: list[Term]  # the continuous ones


class AtomBuilder(ABC):
    def __init__(
        self, context: LoweringContext, shapes: ShapeSolution, formulas: Sequence[Node], variables: Sequence[Node]
    ) -> None:
        """`variables` vary in the relation, as those of a proportionality do."""
        self.context, self.symbols, self.shapes, self.sizes = context, context.symbols, shapes, shapes.sizes
        self.formulas = formulas
        self.parts = list(dict.fromkeys(part for formula in formulas for part in formula.subtrees))
        self.indices = IndexAnalysis(self.parts, shapes)
        self.varying = {*variables} | {
            name
            for part in self.parts
            if part.op == NodeKind.DERIVATIVE
            for name in ([part.args[1]] if part.args[1].op == NodeKind.NAME else part.args[1].free_names)
            if name not in self.symbols.indices or name == part.args[1]
        }
        self.transposed = {self.symbols.get_key(part.args[0]) for part in self.parts if part.op == NodeKind.TRANSPOSE}
        array_sizes = (size for name in self.indices.arrays for size in self.sizes.get_atom_shape(name) or ())
        self.size_names = {name for size in array_sizes for name in self.sizes.resolve_size(size).free_names}
        self.scope: dict[Node, Binding] = {}
        self.terms: dict[Node, Term] = {}  # of the current scope
        # For each binding, the outer `terms`, which this keeps alive for its `id`, and the inner `terms`.
        self._scope_terms: dict[Hashable, tuple[dict[Node, Term], dict[Node, Term]]] = {}
        self.conditions: list[Term] = []  # that the reading adds to the premises
        self.display_symbols: dict[Term, Term | None] = {}
        self._symbols: dict[Hashable, Term] = {}
        self._active_names: list[Node] = []
        self._spellings: set[str] = set()
        self._notations: dict[Hashable, Callable[..., Term]] = {}

    @abstractmethod
    def build_term(self, node: Node) -> Term:
        """Return the term of `node` in the current scope."""

    @abstractmethod
    def get_outcomes(self, atom: Node) -> list[tuple[Term, Term]]:
        """Return each outcome on which the name `atom` depends, with the number of its values."""

    @abstractmethod
    def get_random_variable(self, name: Node) -> Node:
        """Return the name under which the random `name` is declared."""

    def lower_node(self, node: Node) -> Term:
        if node not in self.terms:
            if node.op == NodeKind.NAME and self._active_names.count(node) > 2:
                raise LoweringError(LoweringCode.UNSUPPORTED_NOTATION, f"`{format_node(node)}` depends on itself", node)
            self._active_names.append(node)
            try:
                self.terms[node] = self.build_term(node)
            finally:
                self._active_names.pop()
        return self.terms[node]

    @contextmanager
    def bind_variable(self, variable: Node, value: Term, counter: Term | None = None) -> Iterator[None]:
        outer = self.scope, self.terms
        key = id(self.terms), variable, value, counter
        _, self.terms = self._scope_terms.setdefault(key, (self.terms, {}))
        self.scope = {**self.scope, variable: Binding(value, counter)}
        try:
            yield
        finally:
            self.scope, self.terms = outer

    def declare_symbol(self, identity: Hashable, spelling: str, *facts: str, **declaration: Any) -> Term:
        """Return one symbol for each `identity`, no two of them spelled alike."""
        key = (identity, len(declaration.get("axes", ())), declaration.get("arity"))
        if key not in self._symbols:
            while spelling in self._spellings:
                spelling += "'"
            self._spellings.add(spelling)
            self._symbols[key] = build.symbol(spelling, *facts, **declaration)
        return self._symbols[key]

    def declare_hidden(self, identity: Hashable, spelling: str, *facts: str, **declaration: Any) -> Term:
        """Like `declare_symbol`, for a symbol of the finite model that the author never wrote."""
        result = self.declare_symbol(identity, spelling, *facts, **declaration)
        self.display_symbols[result] = None
        return result

    def create_variable(self, name: Node, *facts: str, shape: Shape = None) -> Term:
        """Return a symbol for a binder of `name` that differs from those of the enclosing binders."""
        values = {symbol for binding in self.scope.values() for symbol in binding.value.free_symbols}
        variable = build.symbol(format_node(name), *facts, shape=shape)
        while variable in values:
            variable = build.symbol(variable.declaration.name + "'", *facts, shape=shape)
        return variable

    def get_notation(self, key: Hashable, template: str, expand: Callable[..., Term]) -> Callable[..., Term]:
        """Return the same notation on both sides, so that equal formulas are one term."""
        return self._notations.setdefault((key, template), notation(template, expand))

    def show_as_written(self, node: Node, value: Term) -> Term:
        if value.op == Op.SYMBOL and value.declaration.name == format_node(node):
            return value
        return self.get_notation(value, format_node_latex(node), lambda: value)()

    def lower_size(self, size: Node) -> Term:
        size = self.sizes.resolve_size(size)
        if size.op in (NodeKind.ADD, NodeKind.MUL):
            return make_term(Op(size.op), tuple(map(self.lower_size, size.args)))
        if size.op != NodeKind.SIZE:
            return self.lower_node(size)
        letters = [name for name in self.indices.names if name.text in _SIZE_LETTERS and self._may_be_size(name)]
        for candidate in letters[:2]:
            self.context.offer_alternative(3, size=candidate)
        if (letter := self.context.interpretation.size) is not None and letter in letters:
            self.context.record_guess(GuessCode.ASSUMED_SIZE, f"each unnamed size is `{letter.text}`", letter)
            return self.lower_node(letter)
        return self.declare_symbol(size, "d" if self.indices.arrays else "N", "integer", "positive")

    def _may_be_size(self, name: Node) -> bool:
        is_index = name in self.symbols.indices or any(name in part.bound_variables for part in self.parts)
        return not name.args and not is_index and name not in self.indices.arrays and name not in self.varying

    def infer_declaration(self, atom: Node) -> tuple[list[str], Shape]:
        """Return the facts and the shape of `atom`."""
        sizes = self.sizes.get_atom_shape(atom) if atom.op in _ATOMS else None
        shape = None if sizes is None else (self.lower_size(sizes[0]), self.lower_size(sizes[1]))
        if shape is None and (atom in self.size_names or atom == self.context.interpretation.size):
            facts = {"integer", "positive"}
        elif shape is None and atom in self.indices.compared_indices:
            facts = {"integer"}
        elif self._is_complex(atom):
            facts = {COMPLEX_FACT}
        elif shape is None or build.ONE in shape:
            facts = declarations.get_value_facts(self.context, atom, shape is None)
        elif shape[0] is shape[1]:
            facts = declarations.get_square_facts(self.context, atom, self.symbols.get_key(atom) in self.transposed)
        else:
            facts = declarations.get_rectangular_facts(self.context, atom)
        self._record_kind(atom, shape)
        return sorted(facts), shape

    def _is_complex(self, atom: Node) -> bool:
        """A variable of a derivative or of an integral is real, and so is an i that was not read as the unit."""
        is_variable = atom in self.varying or any(atom in part.bound_variables for part in self.parts)
        assumption = self.symbols.find_assumption(atom, Predicate.COMPLEX)
        if assumption is None or not assumption.polarity or is_variable or atom.text == "i":
            return False
        if assumption.origin == Origin.USAGE:
            description = f"`{format_node(atom)}` is complex"
            self.context.record_guess(GuessCode.STANDARD_NOTATION, description, atom, can_refute=atom.text == "z")
        return True

    def _record_kind(self, atom: Node, shape: Shape) -> None:
        stated = find_stated_kind(atom, self.symbols)
        if stated is not None and stated[1] > Origin.USAGE or atom.op != NodeKind.NAME:
            return
        if shape is not None:
            kind = "matrix" if self.shapes.get_kind(atom) == MATRIX else "vector"
            self.context.record_guess(GuessCode.ASSUMED_SHAPE, f"`{format_node(atom)}` is a {kind}", atom)
            if kind == "matrix" and self.shapes.is_guessed_matrix(atom):
                self.context.offer_alternative(8, prefer_scalars=True)
        elif (
            is_bold(atom)
            and not atom.args
            or stated is not None
            and stated[0] != SCALAR
            or (self.context.interpretation.prefer_scalars and is_capital(atom) and atom not in self.size_names)
            or self._is_among_matrices(atom)
        ):
            is_matrix = is_capital(atom) and (stated is None or stated[0] == MATRIX) or self._is_among_matrices(atom)
            description = f"`{format_node(atom)}` is a scalar"
            self.context.record_guess(
                GuessCode.MATRICES_AS_SCALARS, description, atom, can_confirm=not is_matrix, can_refute=False
            )

    def _is_among_matrices(self, name: Node) -> bool:
        """Return whether `name` is an undeclared capital that its sentence or its section suggests to be a matrix."""
        is_suggested = self.symbols.mentions_matrices or self.symbols.has_matrices and name.text in ("A", "B")
        is_size = name in self.size_names or name.text == "N"
        return is_suggested and not name.args and not is_size and self.shapes.is_guessed_matrix(name)

    def lower_index(self, node: Node) -> Term:
        node = get_subscript_value(node)
        counter = self.scope[node].counter if node in self.scope else None
        return self.lower_node(node) if counter is None else counter

    def split_indices(self, name: Node) -> tuple[Node, list[Term], list[Term | None]]:
        """Return `name` with placeholders for its indices, those indices, and the length of each axis."""
        labels: list[Node] = []
        indices: list[Term] = []
        lengths: list[Term | None] = []
        for position, subscript in enumerate(name.args):
            axis, index = (name.text, len(name.args), position), get_subscript_value(subscript)
            if index.op == NodeKind.NAME and index.args and is_capital(index):  # as in the sigma of X_i
                label, inner_indices, inner_lengths = self.split_indices(index)
                labels, indices, lengths = [*labels, label], indices + inner_indices, lengths + inner_lengths
            elif not index.ops <= _INDEX_OPS:  # x_{<t} and x_{1:t} depend on t
                dependence = self.find_dependence(index)
                labels.append(dependence.pattern)
                indices, lengths = indices + dependence.counters, lengths + [None] * len(dependence.counters)
            elif self._is_axis_index(axis, index):
                length = self.indices.axis_lengths.get(axis)
                labels.append(PLACEHOLDER)
                indices.append(self.lower_index(index))
                lengths.append(None if length is None else self.lower_size(length))
            else:
                labels.append(subscript)
        return make_name(name.text, *labels), indices, lengths

    def _is_axis_index(self, axis: tuple[str, int, int], index: Node) -> bool:
        if any(name in self.scope and self.scope[name].counter is not None for name in index.free_names):
            return True
        if axis not in self.indices.axis_lengths or self._find_parameters(index) or is_word(index):
            return False
        is_label = index.op == NodeKind.NAME and is_capital(index) and index != self.indices.axis_lengths[axis]
        is_label = is_label and not any(index in part.args[2:] for part in self.parts if part.bound_variables)
        return not is_label and (index.text != "0" or self.indices.axis_lengths[axis] is None)

    def _find_parameters(self, node: Node) -> list[Node]:
        """Return the continuous variables that vary in `node`, in a fixed order."""
        names = sorted(node.free_names, key=repr)
        varying = (name for name in names if name in self.varying and name not in self.scope)
        return [*varying, *(name for name in names if name in self.scope and self.scope[name].counter is None)]

    def find_varying_entries(self, name: Node) -> list[Node]:
        """Return the varying entries of the vector `name`, if the step does not read it as an array."""
        entries = (each for each in sorted(self.varying, key=repr) if each.args and is_same_quantity(name, each))
        return [] if name in self.indices.arrays else list(entries)

    def find_hidden_parameters(self, name: Node) -> list[Node]:
        """Return the varying names on which `name` depends: those in its subscripts, and those that are stated."""
        subscripts = name.args if name.op == NodeKind.NAME else ()
        parameters = [each for arg in subscripts for each in self._find_parameters(arg)]
        parameters += (each for arg in subscripts if arg.op == NodeKind.NAME for each in self.find_varying_entries(arg))
        direct = self._find_stated_parameters(name)
        indirect = {each for parameter in direct for each in self._find_stated_parameters(parameter)}
        if indirect & set(direct):
            description = f"`{format_node(name)}` depends on {', '.join(map(format_node, indirect))} only indirectly"
            self.context.record_guess(GuessCode.UNKNOWN_FUNCTION, description, name, can_refute=False)
        if direct and self.symbols.find_assumptions(name, Predicate.DEPENDENT)[0].origin == Origin.OTHER_STEP:
            description = f"`{format_node(name)}` depends on {', '.join(map(format_node, direct))} through an equation"
            self.context.record_guess(GuessCode.UNKNOWN_FUNCTION, description, name, can_refute=False)
        return list(dict.fromkeys((*parameters, *(each for each in direct if each not in indirect))))

    def _find_stated_parameters(self, name: Node) -> list[Node]:
        stated = [each for each in self.symbols.find_assumptions(name, Predicate.DEPENDENT) if each.polarity]
        variables = dict.fromkeys(variable for each in stated for variable in each.arguments)
        is_varied = {variable: variable in self.varying or variable in self.scope for variable in variables}
        # Of dy/dx and dx/dy, the first in the alphabet is the independent variable.
        is_inverse = {
            variable: repr(name) < repr(variable)
            and any(name in each.arguments for each in self.symbols.find_assumptions(variable, Predicate.DEPENDENT))
            for variable in variables
        }
        return [
            each for each in variables if is_varied[each] and not is_inverse[each] and self._has_fixed_indices(each)
        ]

    def _has_fixed_indices(self, name: Node) -> bool:
        subscripts = name.free_names - {name}
        return not any(subscripts.intersection(part.bound_variables) for part in self.parts)

    def lower_name(self, name: Node) -> Term:
        if name in self.scope:
            return self.scope[name].value
        if (size := self.sizes.resolve_size(name)) != name:
            return self.lower_size(size)
        if whole := self.indices.find_whole(name):
            return self.lower_node(whole)[tuple(self.lower_index(index) for index in name.args[len(whole.args) :])]
        if not name.args and (length := self.indices.index_lengths.get(name)) is not None:
            self.context.record_guess(GuessCode.ASSUMED_RANGE, f"`{format_node(name)}` is an index in range", name)
            return self.declare_symbol(name, format_node(name), "integer", bounds=(build.ONE, self.lower_size(length)))
        outcomes = self.get_outcomes(name)
        label, indices, lengths = self.split_indices(self.get_random_variable(name) if outcomes else name)
        facts, shape = self.infer_declaration(name)
        spelling = format_node(make_name(label.text, *(arg for arg in label.args if arg != PLACEHOLDER)))
        indices += [outcome for outcome, _ in outcomes]
        if parameters := self._find_active_parameters(name):
            variables = [*map(self.lower_node, parameters), *indices]
            return self.show_as_written(name, self.build_unknown(label, spelling, variables, True, *facts, shape=shape))
        values = self._find_values(name, shape)
        if values is not None:
            facts = ["integer"]
        axes = (*lengths, *(count for _, count in outcomes))
        bounds = (build.ZERO, build.ONE) if values else None
        if values is None and shape is None and (key := self.symbols.get_key(name)) in self.indices.label_lengths:
            label_count, facts = self.indices.label_lengths[key], ["integer"]
            bounds = None if label_count is None else (build.ONE, self.lower_size(label_count))
        family = self.declare_symbol(
            label, spelling + "_bit" * (values == "sign"), *facts, shape=shape, axes=axes, bounds=bounds
        )
        value = family[tuple(indices)] if indices else family
        if outcomes:
            self.display_symbols[family] = build.symbol(spelling, *facts, shape=shape, axes=tuple(lengths))
        if values == "sign":
            return self.show_as_written(name, 2 * value - 1)
        return self.show_as_written(name, value) if outcomes else value

    def _find_active_parameters(self, name: Node) -> list[Node]:
        return self.find_hidden_parameters(name) if self.varying or self.scope else []

    def _find_values(self, name: Node, shape: Shape) -> str | None:
        """Return `bit` if `name` is 0 or 1, and `sign` if it is -1 or 1."""
        if name in self.varying:
            return None
        enumerated = self.symbols.find_assumption(name, Predicate.ENUMERATED)
        if enumerated is not None and shape is None and set(enumerated.arguments) == {ONE, MINUS_ONE}:
            return "sign"
        unparsed = self.symbols.find_assumption(name, Predicate.UNPARSED)
        if enumerated is not None or unparsed is not None and unparsed.origin == Origin.DIRECTIVE:
            description = f"`{format_node(name)}` may take values outside its stated set"
            self.context.record_guess(GuessCode.ASSUMED_RANGE, description, name, can_refute=False)
        return "bit" if self.symbols.has_predicate(name, Predicate.BINARY) else None

    def find_dependence(self, node: Node, by_outcome: bool = True) -> Dependence:
        """Return what varies in `node`: the indices and outcomes, and the continuous variables."""
        counters: list[Term] = []
        variables: list[Term] = []

        def visit_part(part: Node, bound: frozenset[Node]) -> Node:
            if part.op != NodeKind.NAME or not bound.isdisjoint(part.free_names):
                return part.with_args(visit_part(arg, bound.union(part.bound_variables)) for arg in part.args)
            if part in self.scope and (counter := self.scope[part].counter) is not None:
                counters.append(counter)
                return PLACEHOLDER if part in self.symbols.indices else part
            if part in self.scope or part in self.varying:
                variables.append(self.lower_node(part))
                return part
            if part in self.indices.index_lengths and part.op == NodeKind.NAME or part in self.indices.compared_indices:
                counters.append(self.lower_node(part))
                return PLACEHOLDER
            relatives = [each for each in sorted(self.varying, key=repr) if is_same_quantity(part, each)]
            variables.extend(map(self.lower_node, (*relatives, *self._find_active_parameters(part))))
            outcomes = self.get_outcomes(part) if by_outcome else []
            label, indices, _ = self.split_indices(self.get_random_variable(part) if outcomes else part)
            counters.extend((*indices, *(outcome for outcome, _ in outcomes)))
            return label

        return Dependence(visit_part(node, frozenset()), counters, variables)

    def build_unknown(
        self,
        label: Hashable,
        spelling: str,
        arguments: Sequence[Term],
        is_smooth: bool,
        *facts: str,
        shape: Shape = None,
    ) -> Term:
        """Return any value that depends on `arguments` alone: a function if `is_smooth`, else a table."""
        if is_smooth:
            kept = (fact for fact in facts if fact in _SMOOTH_FACTS or fact in FUNCTION_FACTS)
            identity = (label, *(argument.shape for argument in arguments))
            return self.declare_symbol(identity, spelling, *kept, shape=shape, arity=len(arguments))(*arguments)
        family = self.declare_symbol(label, spelling, *facts, shape=shape, axes=(None,) * len(arguments))
        self.display_symbols[family] = None if shape is None else family
        return family[tuple(arguments)] if arguments else family

    def lower_opaque(self, node: Node, by_outcome: bool = True) -> Term:
        """A formula without a meaning of its own has the same value wherever it stands."""
        pattern, counters, variables = self.find_dependence(node, by_outcome)
        if node.op in (NodeKind.APPLY, NodeKind.INVERSE):
            facts, shape = self.infer_declaration(node)
        else:
            sizes = self.sizes.infer_shape(node)
            facts, shape = [], sizes and (self.lower_size(sizes[0]), self.lower_size(sizes[1]))
        if node.op != NodeKind.APPLY or is_word(node.args[0]) or not node.ops.isdisjoint(("label", "dots", "set")):
            description = f"`{format_node(node)}` has no known meaning"
            self.context.record_guess(GuessCode.OPAQUE_NOTATION, description, node, can_refute=False)
        arguments = [*dict.fromkeys(variables), *counters]
        value = self.build_unknown(pattern, format_node(pattern), arguments, bool(variables), *facts, shape=shape)
        return self.show_as_written(node, value)
