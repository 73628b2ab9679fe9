"""How the formulas of a section use each letter, which decides what juxtaposition and primes mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from checker.notes.syntax.commands import INFIX_OPERATORS, SIGNS, is_name, is_number
from checker.notes.syntax.grammar import ParseNode, Rule
from checker.notes.syntax.names import FUNCTION_LETTERS
from checker.notes.syntax.tree import Node, NodeKind, get_letter, is_capital, make_name

type LetterKey = tuple[str, bool]  # a letter, and whether it has a subscript

TRANSPOSE_MARKS = ("T", "\\mathrm{T}", "\\top", "\\mathbf{T}", "\\mathrm{t}")
_EXPECTATION_TOKENS = ("\\mathbb{E}", "\\mathrm{E}")
_QUADRATIC_FORM_LENGTH = 5


def get_letter_key(name: Node) -> LetterKey:
    return get_letter(name), any(arg.op != NodeKind.UPPER for arg in name.args)


def find_head_token(item: ParseNode) -> str:
    """Return the token of `item` without its accents, braces and scripts, or "" if it has several."""
    base = item.base
    while base.rule is Rule.COMMAND and len(base.children) == 1 or base.bracket == "{":
        inner = (base.children[0] if base.rule is Rule.COMMAND else base).items
        if len(inner) != 1 or inner[0] is base:
            return ""
        base = inner[0].base
    return base.token


def _find_letter_key(item: ParseNode) -> LetterKey | None:
    token = find_head_token(item)
    return (get_letter(make_name(token)), item.get_script("_") is not None) if token else None


def _is_array_letter(item: ParseNode) -> bool:
    token = find_head_token(item)
    return is_name(token) and (token.startswith("\\mathbf") or is_capital(make_name(token)))


def has_prime(item: ParseNode) -> bool:
    superscript = item.get_script("^")
    marks = [part.token for part in superscript.items] if superscript else []
    return any(script.text == "'" for script in item.scripts) or marks in (["\\prime"], ["'"])


def is_argument_list(group: ParseNode) -> bool:
    """Return whether the brackets of `group` would be redundant in a product: they hold a list, a name or a call."""
    content = group.content
    if content.rule in (Rule.LIST, Rule.RELATION):
        return not any(part.token in ("\\choose", "\\over") for part in content.children)
    items = content.items
    if len(items) == 2 and items[1].bracket == "(" and not items[1].scripts and is_name(find_head_token(items[0])):
        return is_argument_list(items[1])
    key = _find_letter_key(items[0]) if len(items) == 1 else None
    if key is None or is_number(key[0]):
        return False
    superscript = items[0].get_script("^")
    first = superscript.items[0] if superscript and superscript.items else None
    is_power = first is not None and first.bracket not in ("(", "[") and first.token not in ("*", "\\prime")
    return key[0] == "\\sigma" or not (is_power or key == ("e", False))


def _is_operand(item: ParseNode | None) -> bool:
    return item is not None and item.token not in SIGNS and item.token not in INFIX_OPERATORS


@dataclass
class SymbolUsage:
    """A later stage may add to the first four sets what the document declares."""

    applied_letters: set[LetterKey] = field(default_factory=set)  # followed by an argument list
    bare_letters: set[LetterKey] = field(default_factory=set)  # followed by no bracket
    vector_letters: set[LetterKey] = field(default_factory=set)
    shadowed_constants: set[str] = field(default_factory=set)  # e and \pi, where they are variables
    upper_limits: set[str] = field(default_factory=set)  # of sums and products
    primed_factors: set[str] = field(default_factory=set)  # primed where a transpose may stand
    primed_variables: set[str] = field(default_factory=set)  # primed as an argument or an index
    has_prime_transposes: bool = False  # some prime, as in X'X, can only be a transpose
    has_horizon: bool = False  # some exponent is T + 1 or the like, so that T is a number
    has_bare_delta: bool = False  # some \Delta has no name after it, and so is no increment

    def record_sides(self, sides: Iterable[ParseNode], is_displayed: bool) -> None:
        """Record the usage in `sides`. Prose names a function without its arguments, so only displays show it bare."""
        stack = [(side, False) for side in sides]
        while stack:
            node, in_subscript = stack.pop()
            if node.rule is Rule.ROW and not in_subscript:
                self._record_row(node.children, is_displayed)
            is_subscript = node.rule is Rule.SCRIPT and node.text == "_"
            if is_subscript and node.children[0].bracket or node.rule in (Rule.LIST, Rule.RELATION):
                rows = node.children if not is_subscript else (node.children[0].content,)
                self._record_primed_variables(rows)
            if node.rule is Rule.RELATION and node.children[-2].token == "\\sim":
                self.shadowed_constants.update({"\\pi"} & {item.token for item in node.children[-1].items[:1]})
            stack += [(child, in_subscript or is_subscript) for child in node.children if child.children]

    def _record_primed_variables(self, rows: Sequence[ParseNode]) -> None:
        for row in rows:
            if len(row.items) == 1 and has_prime(row.items[0]) and (key := _find_letter_key(row.items[0])):
                self.primed_variables.add(key[0])

    def _record_row(self, items: Sequence[ParseNode], is_displayed: bool) -> None:
        if [item.token for item in items] == ["1", "-", "\\pi"]:
            self.shadowed_constants.add("\\pi")
        for index, item in enumerate(items):
            following = items[index + 1] if index + 1 < len(items) else None
            if item.scripts and has_prime(item):
                self._record_prime(items, index)
            if item.bracket == "\\lVert" and len(item.content.items) == 1:
                self._record_vector(item.content.items[0])
            if (key := _find_letter_key(item)) is None:
                continue
            if superscript := item.get_script("^"):
                tokens = [part.token for part in superscript.items]
                if key[0] in ("\\sum", "\\prod"):
                    self.upper_limits.update(tokens)
                elif tokens[:1] == ["T"] and tokens[1:2] in (["+"], ["-"]):
                    self.has_horizon = True
                elif tokens == ["\\top"]:
                    self._record_vector(item)
            if item.token == "\\Delta" and (following is None or not is_name(find_head_token(following))):
                self.has_bare_delta |= is_displayed and (following is None or not following.bracket)
            is_expectation = (
                item.base.token in _EXPECTATION_TOKENS
                or key[0] == "E"
                and following is not None
                and bool(following.bracket)
            )
            if following is None or following.bracket not in ("(", "["):
                self.bare_letters.update([key] * (is_displayed and not is_expectation))
            elif following.bracket == "(" and not following.scripts and is_argument_list(following):
                self.applied_letters.add(key)
                self._record_primed_variables([following.content])

    def _record_vector(self, item: ParseNode) -> None:
        if (key := _find_letter_key(item)) and is_name(key[0]) and not is_capital(make_name(key[0])):
            self.vector_letters.add(key)

    def _record_prime(self, items: Sequence[ParseNode], index: int) -> None:
        item = items[index]
        product = []
        for later in items[index + 1 : index + _QUADRATIC_FORM_LENGTH]:
            if later.token in SIGNS:
                break
            product.append(later)
        if item.bracket:
            is_repeated = any(later.bracket and repr(later.base) == repr(item.base) for later in product)
            inner = item.content.items
            has_application = any(part.bracket == "(" and is_argument_list(part) for part in (*inner, *product[:1]))
            self.has_prime_transposes |= not has_application and (is_repeated or any(map(_is_array_letter, inner)))
            return
        key = _find_letter_key(item)
        if key is None or product and product[0].bracket == "(" and is_argument_list(product[0]):
            return
        is_outer_product = index > 0 and _find_letter_key(items[index - 1]) == key and not has_prime(items[index - 1])
        if product and _is_operand(product[0]) or is_outer_product or _is_array_letter(item):
            self.primed_factors.add(key[0])
        is_repeated = any(_find_letter_key(later) == key and not has_prime(later) for later in product)
        has_array = any(map(_is_array_letter, (item, *product)))
        is_bold_product = bool(product) and all(find_head_token(x).startswith("\\mathbf") for x in (item, product[0]))
        self.has_prime_transposes |= (is_repeated or is_outer_product) and has_array or is_bold_product

    def is_function(self, head: Node) -> bool | None:
        """Return whether `head (a + b)` applies a function, or None if the letter is used both ways."""
        key = get_letter_key(head)
        if key in self.applied_letters:
            return None if key in self.bare_letters else True
        return key not in self.bare_letters and key[0] in FUNCTION_LETTERS

    def is_prime_transpose(self, name: Node) -> bool:
        key = get_letter_key(name)
        is_factor = key[0] in self.primed_factors and key[0] not in self.primed_variables
        return self.has_prime_transposes and is_factor and key not in self.applied_letters

    def is_vector(self, node: Node) -> bool:
        """Return whether `node` is written like a column vector."""
        match node.op:
            case NodeKind.NAME:
                return "\\mathbf" in node.text and not is_capital(node) or get_letter_key(node) in self.vector_letters
            case NodeKind.ADD:
                return any(map(self.is_vector, node.args))
            case NodeKind.MUL:
                return NodeKind.TRANSPOSE not in node.ops and any(map(self.is_vector, node.args))
            case NodeKind.NEG | NodeKind.DIV | NodeKind.SUM | NodeKind.OVER | NodeKind.EXPECT:
                return self.is_vector(node.args[0])
            case NodeKind.DERIVATIVE:
                return self.is_vector(node.args[0]) != self.is_vector(node.args[1])
            case NodeKind.APPLY:
                return node.args[0].text == "\\mathrm{grad}" or self.is_vector(node.args[0])
        return False
