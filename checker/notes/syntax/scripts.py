"""Subscripts, superscripts, primes and factorials."""

from collections.abc import Sequence

from checker.notes.syntax.builder import Ambiguity, BuilderBase, make_opaque
from checker.notes.syntax.commands import MARKS, is_name, is_number, is_text
from checker.notes.syntax.grammar import ParseNode, Rule, make_parse_node
from checker.notes.syntax.lexer import merge_spans
from checker.notes.syntax.tree import (
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    is_word,
    make_call,
    make_name,
    make_number,
)
from checker.notes.syntax.usage import TRANSPOSE_MARKS

_EULER_LETTER = make_name("e")
_NAME_MARKS = {"\\prime": "'", "'": "'", "*": "*"}
_INDEX_MARKS = MARKS | {"\\cdot", "\\bullet", "*", ".", "\\infty"}
_COUNTERS = ("t", "k", "i", "j", "l", "m", "r", "s", "\\ell", "\\tau")
_DISCOUNT_FACTORS = ("\\gamma", "\\rho", "\\delta")
_MEASURE_OPERATORS = ("\\mathbb{E}", "\\mathbb{P}", "\\mathrm{E}", "\\mathrm{Pr}")
_POLICY_FUNCTIONS = (*"VQAEPJvqd", "\\rho")
_BARE_LABELS = ("new", "old", "o", "obs", "mis", "opt", "ref", "MC", "ML", "LS", "GLS", "IV")


class ScriptBuilder(BuilderBase):
    def resolve_constant(self, node: Node) -> Node:
        """Return the constant that `node` names if it is e or pi, or a power of one, and else `node`."""
        base = node.args[0] if node.op == NodeKind.POW else node
        if base.op != NodeKind.NAME or base.args or base.text not in ("e", "\\pi"):
            return node
        if base.text in self.usage.shadowed_constants or base.text in self.bound_constants:
            return node
        constant = Node(NodeKind.CONSTANT, (), base.text.lstrip("\\"), base.span)
        if base is node:
            return constant
        power = make_call("exp", node.args[1]) if base.text == "e" else Node(NodeKind.POW, (constant, node.args[1]))
        return power.with_span(node.span)

    def build_value(self, source: ParseNode) -> Node:
        """Like `build_node`, for an argument that may be one token, as in `\\frac\\pi2`."""
        return self.resolve_constant(self.build_node(source))

    def build_limits(self, item: ParseNode) -> tuple[Node, Node]:
        """Return the subscript and the superscript of the operator `item`."""
        return self.build_optional(item.get_script("_")), self.resolve_constant(
            self.build_optional(item.get_script("^"))
        )

    def apply_scripts(self, base: Node, scripts: Sequence[ParseNode]) -> Node:
        if base.op in (NodeKind.NAME, NodeKind.NUMBER) or all(script.children for script in scripts):
            scripts = sorted(scripts, key=lambda script: script.text != "_")
        previous_mark = ""
        for script in scripts:
            span = merge_spans((base.span, script.span))
            match script.text:
                case "_":
                    base = self.apply_subscript(base, self.build_indices(script.children[0]))
                case "^":
                    base = self.apply_superscript(base, script.children[0])
                case "!":
                    is_double = previous_mark == "!" and base.text == "factorial"
                    base = make_call("factorial2", *base.args) if is_double else make_call("factorial", base)
                case "\\%":
                    base = Node(NodeKind.DIV, (base, make_number(100)))
                case _:
                    base = self.apply_prime(base)
            base, previous_mark = base.with_span(span), script.text
        return base

    def apply_prime(self, base: Node) -> Node:
        if base.op == NodeKind.NAME:
            is_transpose = self.usage.is_prime_transpose(base) and self.choose_reading(Ambiguity.TRANSPOSE, True)
            return Node(NodeKind.TRANSPOSE, (base,)) if is_transpose else make_name(base.text + "'", *base.args)
        is_array = base.op in (NodeKind.MATRIX, NodeKind.TABULATE, NodeKind.INTERVAL, NodeKind.PATTERN, NodeKind.KRON)
        if is_array or self.usage.has_prime_transposes or any("\\mathbf" in name.text for name in base.free_names):
            return ZERO if base == ZERO else Node(NodeKind.TRANSPOSE, (base,))
        return Node(NodeKind.PRIME, (base,))

    @staticmethod
    def apply_subscript(base: Node, indices: tuple[Node, ...]) -> Node:
        if base.text in ("\\mathbf{1}", "\\mathbb{1}", "\\mathbb{I}", "1", "I") and not base.args and len(indices) == 1:
            condition = (
                indices[0].args[0] if indices[0].op == NodeKind.SET and len(indices[0].args) == 1 else indices[0]
            )
            if condition.op in (NodeKind.RELATION, NodeKind.AND) or condition.text == "indicator":
                return condition if condition.op == NodeKind.CALL else make_call("indicator", condition)
        if base.op == NodeKind.NAME:
            return make_name(base.text, *base.args, *indices)
        if base in (ONE, ZERO):
            return make_name(base.text, *indices)
        if base.op == NodeKind.POW and base.args[0].op == NodeKind.NAME and base.args[1] == TWO:
            return base.with_args((make_name(base.args[0].text, *base.args[0].args, *indices), TWO))
        return Node(NodeKind.ENTRY, (base, *indices))

    def build_indices(self, subscript: ParseNode) -> tuple[Node, ...]:
        """Letters and digits side by side are separate indices, as are the items of a list."""
        content = subscript.content if subscript.bracket == "{" and not subscript.scripts else subscript
        items = content.items
        if items and all(_is_index_token(item.token) for item in items):
            return tuple(index for item in items for index in self._split_digits(item))
        separators = {mark.text for mark in content.children[1::2]} if content.rule is Rule.LIST else set()
        if ":" in separators and separators <= {",", ":"}:
            return self._build_slices(content.children)
        if len(items) > 1 and items[0].token in ("\\setminus", "/", "\\neg"):  # all indices but these
            return (Node(NodeKind.OPERATION, (self.build_row(items[1:]),), "\\setminus", content.span),)
        if len(items) > 1 and items[-1].token in ("+", "-"):  # a marginal total, or a one-sided limit
            return (*self.build_indices(make_parse_node(Rule.ROW, items[:-1])), self.build_node(items[-1]))
        index = self.build_node(content)
        if len(items) == 1 and items[0].bracket == "(" and index.op in (NodeKind.NAME, NodeKind.NUMBER):
            return (Node(NodeKind.INTERVAL, (index,), "()", content.span),)  # an order statistic
        if index.op == NodeKind.MUL and not any(item.token == "\\times" for item in items):
            return index.args
        return index.args if index.op == NodeKind.LIST and not index.text else (index,)

    def _split_digits(self, item: ParseNode) -> list[Node]:
        if item.text.isdigit() and len(item.text) == 2:
            return [Node(NodeKind.NUMBER, (), digit, item.span) for digit in item.text]
        return [self.build_node(item)]

    def _build_slices(self, children: Sequence[ParseNode]) -> tuple[Node, ...]:
        """Return the indices of a subscript such as `:, j` or `1:t, i`."""
        commas = [index for index in range(1, len(children), 2) if children[index].text == ","]
        slices = [children[start + 1 : end] for start, end in zip((-1, *commas), (*commas, None), strict=True)]
        return tuple(
            self.build_slice(part) if any(row.items for row in part[::2]) else Node(NodeKind.LABEL, (), ":")
            for part in slices
        )

    def apply_superscript(self, base: Node, superscript: ParseNode) -> Node:
        items = superscript.items
        tokens = [item.token for item in items]
        if tokens in (["\\prime"], ["'"]):
            return self.apply_prime(base)
        if base.op == NodeKind.NAME and tokens and all(token in _NAME_MARKS for token in tokens):
            return make_name(base.text + "".join(_NAME_MARKS[token] for token in tokens), *base.args)
        if tokens and tokens[-1] in TRANSPOSE_MARKS and self._is_transpose(base, tokens):
            if tokens[:-1] == ["-"]:
                base = Node(NodeKind.POW, (base, MINUS_ONE))
            elif tokens[:-1]:
                base = self.apply_superscript(base, make_parse_node(Rule.ROW, items[:-1]))
            return ZERO if base == ZERO else Node(NodeKind.TRANSPOSE, (make_name("1") if base == ONE else base,))
        has_leading_mark = len(items) > 1 and (
            tokens[0] in (*_NAME_MARKS, "\\top") or self._is_counter(base, items[:2])
        )
        if has_leading_mark:  # x^{*2} and x^{(i)2}
            return self.apply_superscript(self.apply_superscript(base, items[0]), make_parse_node(Rule.ROW, items[1:]))
        exponent = self.build_node(superscript)
        if base.op == NodeKind.NAME and base != _EULER_LETTER and self._is_upper_index(base, exponent, items):
            index = make_name("\\pi") if exponent.op == NodeKind.CONSTANT and exponent.text == "pi" else exponent
            return make_name(base.text, *base.args, Node(NodeKind.UPPER, (index,), span=exponent.span))
        if exponent.op in (NodeKind.LABEL, NodeKind.LIST, NodeKind.RELATION):
            return make_opaque("superscript", base, exponent)
        return Node(NodeKind.POW, (base, self.resolve_constant(exponent)))

    @staticmethod
    def _is_counter(base: Node, items: Sequence[ParseNode]) -> bool:
        """Return whether `items` start a superscript such as `(i)2` or `(t)-1`."""
        first = items[0].content.items if items[0].bracket == "(" and not items[0].scripts else ()
        is_name_in_brackets = len(first) == 1 and first[0].token in _COUNTERS
        return (
            base.op == NodeKind.NAME and base != _EULER_LETTER and is_name_in_brackets and items[1].token in ("2", "*")
        )

    def _is_transpose(self, base: Node, tokens: Sequence[str]) -> bool:
        """Return whether the last of the superscript's `tokens`, which is a T, means a transpose."""
        if tokens[-1] == "\\top":
            return True
        if base == _EULER_LETTER or base.op == NodeKind.NUMBER and base not in (ZERO, ONE):
            return False
        if (
            tokens[:-1] not in ([], ["-"], ["*"], ["\\dagger"], [""], ["-", "1"])
            or tokens[0] == ""
            and base.op != NodeKind.NAME
        ):
            return False
        if (
            self.usage.has_horizon
            and tokens[-1] == "T"
            and not any("\\mathbf" in name.text for name in base.free_names)
        ):
            return self.choose_reading(Ambiguity.TRANSPOSE, self.usage.is_vector(base))
        terms = base.args if base.op == NodeKind.ADD else ()
        may_be_rate = base.text in _DISCOUNT_FACTORS or ONE in terms and not any(map(self.usage.is_vector, terms))
        if tokens[-1] == "T" and may_be_rate and not self.usage.is_vector(base):
            is_rate = base.text == "\\gamma" or any(term.text in ("r", "g", "i") for term in terms)
            return self.choose_reading(Ambiguity.TRANSPOSE, not is_rate and "T" not in self.usage.upper_limits)
        return True

    @staticmethod
    def _is_upper_index(base: Node, exponent: Node, items: Sequence[ParseNode]) -> bool:
        """Return whether the superscript of the name `base` is an index or a label, and not a power."""
        bracket = items[0].bracket if len(items) == 1 and not items[0].scripts else ""
        is_counter = exponent.op == NodeKind.ADD and exponent.args[0].text in _COUNTERS and exponent.node_count < 5
        is_index = exponent.op in (NodeKind.NAME, NodeKind.NUMBER) or is_counter
        is_block = exponent.text in ("11", "12", "21", "22") and get_letter(base) in ("\\Sigma", "\\Lambda")
        is_measure = base.text in _MEASURE_OPERATORS and exponent.op != NodeKind.NUMBER or "\\mathbb" in exponent.text
        is_vector = "\\mathbf" in base.text and not is_capital(base)
        is_policy = get_letter(exponent) in ("\\pi", "pi") and base.text in _POLICY_FUNCTIONS
        return (
            bracket == "(" and is_index
            or bracket == "[" and (is_index or exponent.op == NodeKind.ADD)
            or is_vector and is_index and exponent != TWO and "\\mathbf" not in exponent.text
            or is_block
            or is_measure
            or is_policy
            or is_word(exponent)
            or exponent.op in (NodeKind.LABEL, NodeKind.LIST, NodeKind.INTERVAL, NodeKind.RELATION)
            or "".join(item.token for item in items) in _BARE_LABELS
        )  # fmt: skip


def _is_index_token(text: str) -> bool:
    return is_name(text) or is_number(text) or is_text(text) or text in _INDEX_MARKS
