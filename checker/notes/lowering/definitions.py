"""A symbol depends on everything in its definition, so under a derivative or a binder its value is substituted."""

from collections.abc import Callable, Iterator, Sequence

from checker.notes.binding.nodes import get_stem, is_bold, is_relation
from checker.notes.binding.symbols import Definition
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode, LoweringCode, LoweringError
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import TWO, Node, NodeKind, get_letter, is_capital, make_call, substitute_names

MAX_DEPTH = 6
MAX_NODE_COUNT = 3_000
_INDEX_LETTERS = frozenset(Node(NodeKind.NAME, (), letter) for letter in "ijkt")
_HEADED_OPS = (NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB)


def is_same_quantity(name: Node, variable: Node) -> bool:
    """Return whether `name` may be `variable`, one of its entries, or another entry of the same vector."""
    if name == variable:
        return True
    if get_stem(name) != get_stem(variable) or _get_accents(name) != _get_accents(variable):
        return False
    if name.args and variable.args:
        return len(name.args) == len(variable.args) and any(arg.free_names for arg in name.args)
    indexed = name if name.args else variable
    is_entry = any(arg.op == NodeKind.NAME and arg.text in ("i", "j", "k", "n") for arg in indexed.args)
    is_entry |= indexed is variable and all(arg.op == NodeKind.NUMBER and arg.text != "0" for arg in indexed.args)
    return is_entry and (len(indexed.args) > 1 or get_letter(name) == get_letter(variable))


def _get_accents(name: Node) -> str:
    return name.text.replace(f"\\mathbf{{{get_letter(name)}}}", get_letter(name)).lower()


class DefinitionUnfolder:
    def __init__(self, context: LoweringContext, expand_value: Callable[[Node], Node]) -> None:
        """`expand_value` expands the notation in the value of a definition."""
        self.context, self.expand_value = context, expand_value
        self._indices = context.symbols.indices | _INDEX_LETTERS
        self.definitions: dict[str, list[Definition]] = {}
        for definition in context.symbols.definitions:
            subject = definition.subject
            self.definitions.setdefault(
                get_letter(subject.args[0] if subject.op != NodeKind.NAME else subject), []
            ).append(definition)
        self._replacements: dict[tuple[Node, Definition], Node] = {}
        self.unfolded: list[Definition] = []  # each before those that its value mentions

    def find_value(self, node: Node, only: Definition | None = None) -> tuple[Definition, Node] | None:
        """Return the nearest definition that applies to `node`, and the value that it gives."""
        if node.op not in (NodeKind.NAME, NodeKind.POW, NodeKind.APPLY, NodeKind.PROB):
            return None
        text = get_letter(node if node.op == NodeKind.NAME else node.args[0])
        for definition in self.definitions.get(text, ()) if only is None else (only,):
            if (value := self._instantiate(definition, node)) is not None:
                return definition, self.expand_value(value)
        return None

    def _instantiate(self, definition: Definition, node: Node) -> Node | None:
        subject, bindings = definition.subject, dict[Node, Node]()
        if subject.op == NodeKind.POW and subject.args[1] == TWO and node.op == NodeKind.NAME:
            is_match = self._match_pattern(subject.args[0], node, bindings)
            return make_call("sqrt", substitute_names(definition.value, bindings)) if is_match else None
        if self._is_entry(node, definition):
            return Node(NodeKind.ENTRY, (definition.value, *node.args))
        if subject.op == NodeKind.APPLY and node.op == NodeKind.NAME:  # f stands for f(x)
            subject = subject.args[0]
        if subject.op == node.op == NodeKind.APPLY and len(subject.args) == len(node.args):
            pairs = zip(subject.args[1:], node.args[1:], strict=True)
            bindings.update(pair for pair in pairs if pair[0] != pair[1])
            if any(parameter.op != NodeKind.NAME for parameter in bindings):
                return None
            subject, node = subject.args[0], node.args[0]
        is_match = self._match_pattern(subject, node, bindings)
        return substitute_names(definition.value, bindings) if is_match else None

    def _is_entry(self, node: Node, definition: Definition) -> bool:
        """Return whether `node` is an entry of the vector that `definition` defines."""
        subject, symbols = definition.subject, self.context.symbols
        if (
            node.op != NodeKind.NAME
            or subject.op != NodeKind.NAME
            or subject.args
            or len(node.args) != 1
            or is_bold(node)
        ):
            return False
        is_vector = (
            is_bold(subject) or symbols.has_predicate(subject, Predicate.VECTOR) or "softmax" in repr(definition.value)
        )
        is_index = node.args[0].text in ("i", "j", "k", "1", "2", "3") and not is_capital(subject)
        is_scalar = not symbols.has_predicate(node, Predicate.VECTOR)
        return (
            is_vector
            and is_index
            and is_scalar
            and _get_accents(node) == _get_accents(subject)
            and get_letter(node) == get_letter(subject)
        )

    def _match_pattern(self, pattern: Node, node: Node, bindings: dict[Node, Node], is_subscript: bool = False) -> bool:
        if is_subscript and pattern in self._indices and node.op != NodeKind.LABEL:
            return bindings.setdefault(pattern, node) == node
        if (pattern.op, pattern.text, len(pattern.args)) != (node.op, node.text, len(node.args)):
            return False
        is_subscript = is_subscript or pattern.op == NodeKind.NAME
        return all(
            self._match_pattern(*pair, bindings, is_subscript) for pair in zip(pattern.args, node.args, strict=True)
        )

    def depends_on(self, node: Node, variable: Node) -> bool:
        """Return whether `node` mentions `variable`, directly or through definitions."""
        return _mentions(node, variable) or bool(self._find_paths(node, variable, ()))

    def _find_paths(self, node: Node, variable: Node, active: tuple[Definition, ...]) -> list[Definition]:
        """Return the definitions through which `node` depends on `variable` without showing it, outermost first."""
        paths: list[Definition] = []
        for part in _iterate_values(node) if len(active) < MAX_DEPTH and self.definitions else ():
            found = None if part == variable else self.find_value(part)
            if found is None or found[0] in active or found[0] in paths or _is_square_of(part, variable):
                continue
            definition, value = found
            inner = self._find_paths(value, variable, (*active, definition))
            hidden_names = definition.value.free_names - definition.subject.free_names
            is_hidden = any(is_same_quantity(name, variable) for name in hidden_names)
            is_shown = part.op != NodeKind.NAME or variable in part.free_names
            if inner or is_hidden or not is_shown and _mentions(value, variable):
                paths += [definition, *inner]
        return paths

    def select_definitions(self, formulas: Sequence[Node]) -> None:
        """Choose the definitions on which a derivative, a binder or a slice of `formulas` depends."""
        for _ in range(2):  # a value may bring derivatives and binders of its own
            for part in dict.fromkeys(part for formula in formulas for part in formula.subtrees):
                for body, variable in _iterate_dependences(part):
                    self._select_for(part, body, variable)
                if part.op == NodeKind.ENTRY and (found := self.find_value(part.args[0])):
                    self._add_definitions([found[0]])
            formulas = [self.unfold_definitions(formula) for formula in formulas]

    def _select_for(self, part: Node, body: Node, variable: Node) -> None:
        paths = self._find_paths(body, variable, ())
        if part.op == NodeKind.DERIVATIVE and body.op == NodeKind.APPLY and (found := self.find_value(body)):
            paths.insert(0, found[0])
        # A derivative that shows no dependence is unknown, but a sum or an integral would be that of a constant.
        if paths and (part.op == NodeKind.DERIVATIVE or _mentions(body, variable)):
            self.context.offer_alternative(1, hold_definitions=True)
            if self.context.interpretation.hold_definitions:
                is_unknown = body.op in (NodeKind.NAME, NodeKind.APPLY, NodeKind.DERIVATIVE)
                must_substitute = any(each.is_stated or each.value.free_names == {variable} for each in paths)
                must_substitute |= part.op == NodeKind.DERIVATIVE and not all(each.is_independent for each in paths)
                description = f"the definition of `{format_node(paths[0].subject)}` is not substituted"
                self.context.record_guess(
                    GuessCode.PARTIAL_DERIVATIVE,
                    description,
                    paths[0].subject,
                    can_confirm=is_unknown or not must_substitute,
                    can_refute=False,
                )
                return
        self._add_definitions(paths)

    def _add_definitions(self, definitions: Sequence[Definition]) -> None:
        for definition in definitions:
            if definition in self.unfolded:
                self.unfolded.remove(definition)
            self.unfolded.append(definition)
            self.context.used_locations[definition.location] = None

    def unfold_definitions(self, formula: Node) -> Node:
        for definition in self.unfolded:
            formula = self._replace_subject(formula, definition)
            if formula.node_count > MAX_NODE_COUNT:
                message = f"the step has more than {MAX_NODE_COUNT:,} parts once its definitions are substituted"
                raise LoweringError(LoweringCode.UNSUPPORTED_NOTATION, message)
        return formula

    def _replace_subject(self, node: Node, definition: Definition) -> Node:
        if (node, definition) not in self._replacements:
            self._replacements[node, definition] = self._compute_replacement(node, definition)
        return self._replacements[node, definition]

    def _compute_replacement(self, node: Node, definition: Definition) -> Node:
        if found := self.find_value(node, definition):
            return found[1]
        if node.op == NodeKind.NAME or node.op == NodeKind.PROB:
            return node
        if node.op == NodeKind.DERIVATIVE and (found := self.find_value(node.args[1], definition)):
            # The derivative by a defined symbol is taken first.
            return Node(NodeKind.AT, (node, node.args[1], found[1])) if node.args[1].op == NodeKind.NAME else node
        variables = node.bound_variables
        if any(self.find_value(variable, definition) for variable in variables):  # the binder shadows the definition
            kept = node.args[: 1 + len(variables)]
        else:
            kept = node.args[: node.op in _HEADED_OPS]
        if is_relation(node, "\\sim"):
            kept = node.args[:1]
        return node.with_args((*kept, *(self._replace_subject(arg, definition) for arg in node.args[len(kept) :])))


def _mentions(node: Node, variable: Node) -> bool:
    return any(is_same_quantity(name, variable) for name in node.free_names)


def _is_square_of(part: Node, variable: Node) -> bool:
    return part.op == NodeKind.POW and part.args[0] == variable


def _iterate_values(node: Node) -> Iterator[Node]:
    """Yield the free atoms and powers of `node` that stand for values, and not for functions or subscripts."""
    if node.op in (NodeKind.NAME, NodeKind.APPLY, NodeKind.PROB, NodeKind.POW):
        yield node
    if node.op not in (NodeKind.NAME, NodeKind.PROB):
        variables = node.bound_variables
        for arg in node.args[node.op in _HEADED_OPS :]:
            yield from (value for value in _iterate_values(arg) if value not in variables)


def _iterate_dependences(part: Node) -> Iterator[tuple[Node, Node]]:
    """Yield the body of `part` with each variable that `part` varies in it."""
    if part.op == NodeKind.DERIVATIVE:
        variable = part.args[1]
        names = [variable] if variable.op == NodeKind.NAME else sorted(variable.free_names, key=repr)
        yield from ((part.args[0], name) for name in names)
    elif part.op == NodeKind.EXPECT and is_relation(part.args[1], "\\sim"):
        yield part.args[0], part.args[1].args[0]
    elif part.op == NodeKind.EXTREMUM and part.args[1].op == NodeKind.NAME:
        yield part.args[0], part.args[1]
    elif part.op != NodeKind.AT:
        yield from ((part.args[0], variable) for variable in part.bound_variables)
