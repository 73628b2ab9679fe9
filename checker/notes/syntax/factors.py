"""Single factors: tokens, brackets, fractions, accents and matrices."""

from collections.abc import Sequence

from checker.notes.syntax.builder import Ambiguity, join_nodes, make_binomial, make_opaque
from checker.notes.syntax.commands import (
    INFIX_OPERATORS,
    MARKS,
    RELATIONS,
    ROW_BREAK,
    SIGNS,
    get_first_word,
    is_connective,
    is_name,
    is_number,
    is_text,
)
from checker.notes.syntax.ellipses import tabulate_matrix
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.grammar import ParseNode, Rule
from checker.notes.syntax.scripts import ScriptBuilder
from checker.notes.syntax.tree import (
    DOTS,
    INFINITY,
    NONE,
    ONE,
    Node,
    NodeKind,
    get_list_items,
    is_capital,
    make_call,
    make_name,
)

MAX_DIGITS = 200

LABEL_TOKENS = SIGNS | INFIX_OPERATORS | MARKS | RELATIONS | {".", ":", "'", "\\#"}
_CONSTANT_WORDS = frozenset(f"\\mathrm{{{word}}}" for word in ("const", "constant", "constants", "Const", "cst", "cte"))
_ROUNDING_FUNCTIONS = {"\\lfloor": "floor", "\\lceil": "ceiling"}
_INTEGRATION_LETTERS = tuple("xztyuvsw")
_CONDITION_WORDS = ("if", "for", "when", "whenever")
_DEFAULT_CASE_WORDS = ("otherwise", "else", "elsewhere", "o.w.", "o/w")


class FactorBuilder(ScriptBuilder):
    def build_item(self, item: ParseNode) -> Node:
        base = item.base
        if base.rule is Rule.GROUP:
            return self.build_group(item)
        if item.scripts:
            return self.apply_scripts(self.build_node(base), item.scripts)
        if base.rule is Rule.COMMAND:
            return self.build_command(item)
        return self.build_array(item) if base.rule is Rule.ARRAY else _build_leaf(item)

    def build_command(self, command: ParseNode) -> Node:
        match command.text, command.children:
            case "\\frac", (top, bottom):
                return Node(NodeKind.DIV, (self.build_value(top), self.build_value(bottom)))
            case "\\binom", (top, bottom):
                return make_binomial(self.build_value(top), get_list_items(self.build_value(bottom)))
            case "\\sqrt", (degree, radicand):
                return Node(
                    NodeKind.POW, (self.build_value(radicand), Node(NodeKind.DIV, (ONE, self.build_node(degree))))
                )
            case "\\sqrt", (radicand,):
                return make_call("sqrt", self.build_value(radicand))
        accent, argument = command.text, self.build_node(command.children[0])
        if argument.op == NodeKind.CONSTANT and argument.text in ("e", "pi"):
            argument = make_name("e" if argument.text == "e" else "\\pi")
        letters = [item.token for item in command.children[0].items]
        if accent == "\\hat" and len(letters) > 1 and all(letter.isalpha() for letter in letters):
            argument = make_name(f"\\mathrm{{{''.join(letters)}}}")  # the estimate of a quantity such as se
        name = argument.args[0] if argument.op == NodeKind.POW and accent == "\\hat" else argument
        if name.op != NodeKind.NAME:
            return Node(NodeKind.APPLY, (make_name(f"\\mathrm{{{accent[1:]}}}"), argument))
        accented_name = make_name(f"{accent}{{{name.text}}}", *name.args)
        return accented_name if name is argument else Node(NodeKind.POW, (accented_name, argument.args[1]))

    def build_group(self, item: ParseNode) -> Node:
        group, scripts = item.base, item.scripts
        opening, subscript = group.text, item.get_script("_")
        if not group.content.items:
            if opening == "{" and scripts:
                raise ParseError(ErrorCode.UNSUPPORTED_NOTATION, "a script stands before its symbol", item.span)
            raise ParseError(ErrorCode.MISSING_OPERAND, "a pair of brackets is empty", group.span)
        node = self.build_node(group.content)
        if opening == "\\lvert" and node.op == NodeKind.ABS and group.content.items[0].bracket == "\\lvert":
            opening, node = "\\lVert", node.args[0]  # ||x||
        if opening in ("\\langle", "\\lVert") or opening == "\\lvert" and subscript:
            scripts = tuple(script for script in scripts if script.text != "_")
            below = self.build_optional(subscript)
            node = _build_angle_brackets(node, below) if opening == "\\langle" else Node(NodeKind.NORM, (node, below))
        elif opening == "\\lvert":
            node = Node(NodeKind.ABS, (node,))
        elif opening in _ROUNDING_FUNCTIONS:
            node = make_call(_ROUNDING_FUNCTIONS[opening], node)
        elif opening == "\\{" and (subscript or node.op in _SET_CONTENTS):
            return self.build_set(node, item)
        elif opening == "[" and self.is_evaluation(item):
            return self.build_evaluation(node, item)
        elif opening == "[" and node.op in (NodeKind.RELATION, NodeKind.AND):
            node = make_call("indicator", node)
        elif opening != "{" and node.op == NodeKind.RUN and node.args[2] == ONE:
            node = Node(NodeKind.TABULATE, (node.args[0], make_name("i''"), node.args[1], ONE, node.args[3]))
        elif opening != "{" and node.op == NodeKind.LIST and not node.text:
            is_sequence = any(arg.op in (NodeKind.RUN, NodeKind.DOTS) for arg in node.args)
            brackets = opening + group.children[1].text
            node = make_opaque("tuple", *node.args) if is_sequence else Node(NodeKind.INTERVAL, node.args, brackets)
        elif opening == "(" and node.op == NodeKind.LABEL and node.text in ("*", "\\dagger", "\\ddagger"):
            node = make_name(f"\\mathrm{{({node.text.lstrip('\\')})}}")  # the name of an earlier expression
        return self.apply_scripts(node.with_span(group.span), scripts)

    def build_set(self, content: Node, item: ParseNode) -> Node:
        below, above = self.build_limits(item)
        if below.op == NodeKind.RELATION and below.text == "=" and below.args[0].op == NodeKind.NAME and above != NONE:
            return Node(NodeKind.SET, (Node(NodeKind.RUN, (content, *below.args, above)),))
        node = Node(NodeKind.SET, get_list_items(content))
        return (
            make_opaque("indexed set", node, below, above) if below != NONE else self.apply_scripts(node, item.scripts)
        )

    def is_evaluation(self, item: ParseNode) -> bool:
        """Return whether `item` is `[F]_a^b` or `[F]_{x=a}`, and not `[A]_{ij}^2` or `[x]_+^2`."""
        subscript, superscript = item.get_script("_"), item.get_script("^")
        if subscript is None:
            return False
        tokens = [part.token for part in subscript.items]
        if superscript is None:
            below = self.build_optional(subscript)
            return below.op == NodeKind.RELATION and below.text == "=" and below.args[0].op == NodeKind.NAME
        is_list = subscript.bracket == "{" and subscript.content.rule is Rule.LIST
        return not (is_list or tokens == ["+"] or bool(tokens) and set(tokens) <= set("ijkl"))

    def build_evaluation(self, body: Node, item: ParseNode) -> Node:
        """Return `body` evaluated at the subscript of `item`, or between its two scripts."""
        low, high = self.build_limits(item)
        variable = low.args[0] if low.op == NodeKind.RELATION and low.text == "=" else NONE
        if variable.op not in (NodeKind.NAME, NodeKind.NONE) or low.op == NodeKind.LIST:
            return make_opaque("evaluation", body, low, high)
        low, high = (end.args[1] if end.op == NodeKind.RELATION and end.text == "=" else end for end in (low, high))
        if variable == NONE:
            names = [subtree for subtree in body.subtrees if subtree in body.free_names]
            names = [name for name in names if name not in low.free_names | high.free_names] or names
            usual_names = [name for letter in _INTEGRATION_LETTERS for name in names if name.text == letter]
            if not names or high == NONE:
                return make_opaque("evaluation", body, low, high)
            use_last = len(usual_names) > 1 and self.choose_reading(Ambiguity.ANTIDERIVATIVE, False)
            variable = (usual_names or names)[-1 if use_last else 0]
        if high == NONE:
            return Node(NodeKind.AT, (body, variable, low))
        return Node(NodeKind.BETWEEN, (body, variable, self.resolve_constant(low), high))

    def build_array(self, array: ParseNode) -> Node:
        cell_rows = [[array.children[0]]]
        for separator, cell in zip(array.children[1::2], array.children[2::2], strict=True):
            if separator.text == ROW_BREAK:
                cell_rows.append([])
            cell_rows[-1].append(cell)
        cell_rows = [row for row in cell_rows if any(cell.items for cell in row)]
        if not cell_rows:
            raise ParseError(ErrorCode.MALFORMED_MATRIX, "a matrix is empty", array.span)
        if array.text == "cases":
            return Node(NodeKind.CASES, tuple(part for row in cell_rows for part in self.build_case(row)))
        rows = [[self.build_optional(cell) for cell in row] for row in cell_rows]
        entries = tuple(entry for row in rows for entry in row)
        if DOTS in entries or NONE in entries or any(entry.op == NodeKind.LABEL for entry in entries):
            matrix = DOTS in entries and tabulate_matrix(rows) or Node(NodeKind.PATTERN, entries)
        else:
            for row_number, row in enumerate(rows, 1):
                if len(row) != len(rows[0]):
                    message = f"matrix row {row_number} has {len(row)} columns, expected {len(rows[0])}"
                    raise ParseError(ErrorCode.MALFORMED_MATRIX, message, array.span)
            matrix = Node(NodeKind.MATRIX, entries, str(len(rows[0])))
        if array.text == "Vmatrix":
            return Node(NodeKind.NORM, (matrix, NONE))
        return Node(NodeKind.ABS, (matrix,)) if array.text == "vmatrix" else matrix

    def build_case(self, cells: Sequence[ParseNode]) -> tuple[Node, Node]:
        """Return the value and the condition of a row of `cases`. The condition of the default case is NONE."""
        parts: list[ParseNode] = []  # items and separators, alternating
        for cell in cells:
            parts += [*(cell.children if cell.rule is Rule.LIST else (cell,)), ParseNode(Rule.TOKEN, ",", (), None)]
        nodes, is_default = [], False
        for item, separator in zip(parts[::2], parts[1::2], strict=True):
            if item.items:
                nodes.append(self.build_node(item))
            word = get_first_word(separator.text) if is_text(separator.text) else ""
            is_default |= word in _DEFAULT_CASE_WORDS
            is_filler = word in (*_CONDITION_WORDS, *_DEFAULT_CASE_WORDS, "and") and len(separator.text.split()) == 1
            if not is_filler and separator.text not in (",", ";", ":", "\\forall", "\\text{for all}"):
                nodes.append(Node(NodeKind.LABEL, (), separator.text, separator.span))
        if not nodes:
            raise ParseError(ErrorCode.MISSING_OPERAND, "a case has no value", cells[0].span)
        value, *conditions = nodes
        if not conditions:
            return value, NONE if is_default else make_opaque("condition")
        if any(condition.op == NodeKind.LABEL for condition in conditions):
            return value, make_opaque("condition", *conditions)
        return value, join_nodes(NodeKind.LIST, conditions)


_SET_CONTENTS = (NodeKind.LIST, NodeKind.RUN, NodeKind.NAME, NodeKind.NUMBER, NodeKind.RELATION, NodeKind.AND)


def _build_leaf(token: ParseNode) -> Node:
    text = token.text
    if is_number(text):
        if len(text) > MAX_DIGITS:
            raise ParseError(ErrorCode.SIZE_LIMIT, f"a number has more than {MAX_DIGITS} digits", token.span)
        return Node(NodeKind.NUMBER, (), text)
    if text in ("\\ldots", "\\infty"):
        return DOTS if text == "\\ldots" else INFINITY
    if text in _CONSTANT_WORDS:
        return Node(NodeKind.CONSTANT, (), "const")
    if text == "\\emptyset":
        return Node(NodeKind.SET)
    if text in LABEL_TOKENS or is_connective(text):
        return Node(NodeKind.LABEL, (), text)
    if is_text(text):
        return make_name(f"\\mathrm{{{text[6:-1].replace('{', '').replace('}', '')}}}")
    if not is_name(text):
        raise ParseError(ErrorCode.MISSING_OPERAND, f"{text} has no operand", token.span)
    return make_name("e" if text == "\\mathrm{e}" else text)


def _build_angle_brackets(content: Node, subscript: Node) -> Node:
    """Return an inner product if `content` is a pair, and else an expectation."""
    if content.op != NodeKind.LIST:
        return Node(NodeKind.EXPECT, (content, subscript))
    if len(content.args) != 2 or content.text or subscript not in (NONE, make_name("F")):
        return make_opaque("angle brackets", content, subscript)
    left, right = content.args
    product = Node(NodeKind.MUL, (Node(NodeKind.TRANSPOSE, (left,), span=left.span), right))
    has_matrices = subscript != NONE or all(arg.op == NodeKind.NAME and is_capital(arg) for arg in content.args)
    return make_call("trace", product) if has_matrices else product
