"""The printer of terms, for both the text and the LaTeX style.

A sum over an index, a derivative, a limit and a bare `log x` extend to the end of their product, and no further:
they are bracketed where a factor follows them, and their operand is bracketed if it is a sum.
"""

import re
from collections.abc import Callable, Collection, Sequence

from checker.ir.build import MINUS_ONE, ONE, RESTRICTED_OPERANDS, ZERO
from checker.ir.errors import MAX_DEPTH
from checker.ir.operators import Op
from checker.ir.printing import numbers, templates
from checker.ir.printing.names import parse_name
from checker.ir.printing.styles import FUNCTIONS, OPERATOR_FORMATS, PREFIX_FUNCTIONS, Fragment, Precedence, Style
from checker.ir.shapes import get_dimensions, normalize_size
from checker.ir.terms import Erratum, Term, get_bound_variables
from checker.ir.traversal import find_errata

# Shared subterms can make a small term exponentially long in print. Past this many nodes the rest is `...`.
MAX_PRINTED = 20_000

_STARTS_WITH_DIGIT = re.compile(r"(?:\\boxed\{)*(?:[\d.]|\\frac\{\d+\}\{\d+\})")
_ONE_LETTER = re.compile(r"[A-Za-z]|\\[A-Za-z]+")


class Printer:
    def __init__(self, style: Style, printed: Collection[Erratum] = (), marked: Collection[Erratum] = ()) -> None:
        self.style, self.printed, self.marked = style, printed, marked
        self.is_latex = style.is_latex
        self.renamed: dict[Term, str] = {}
        self.depth = self.count = 0

    def format_node(self, node: Term) -> Fragment:
        self.count += 1
        if self.count > MAX_PRINTED or self.depth > MAX_DEPTH:
            return Fragment(self.style.get_word("omitted"))
        self.depth += 1
        for variable in get_bound_variables(node):
            self._disambiguate_variable(variable, node.args[0])
        fragment = _PRINTERS.get(node.op, Printer._format_operator)(self, node)
        self.depth -= 1
        return fragment

    def _disambiguate_variable(self, variable: Term, body: Term) -> None:
        """Add primes to the bound `variable` while a free symbol of `body` has the same name."""
        if variable.op == Op.SYMBOL:
            used_names = {self._get_name(symbol) for symbol in body.free_symbols if symbol is not variable}
            while self._get_name(variable) in used_names:
                self.renamed[variable] = self._get_name(variable) + "'"

    def _get_name(self, symbol: Term) -> str:
        return self.renamed.get(symbol) or symbol.declaration.name

    def _resolve_node(self, node: Term) -> Term:
        """Return the term printed for `node`: the selected form of an erratum or a notation's label, unless
        highlighted.
        """
        while True:
            if node.op == Op.ERRATUM and node.erratum not in self.marked:
                node = node.args[0 if node.erratum in self.printed else 1]
            elif node.op == Op.NOTATION and (label := _get_label(node)) is not None and not self._hides_highlight(node):
                node = label
            else:
                return node

    def _format_operand(self, node: Term, level: Precedence) -> str:
        return self.style.bracket_below(self.format_node(node), level)

    def _format_list(self, nodes: Sequence[Term]) -> str:
        return ", ".join([self.format_node(node).text for node in nodes])

    def _fill_template(self, template: str, args: Sequence[Term], operands: Precedence = Precedence.STATEMENT) -> str:
        parts = []
        for part in templates.parse_template(template):
            if isinstance(part, str):
                parts.append(part)
            elif 0 <= part[0] < len(args):
                parts.append(
                    self.style.bracket_below(self.format_node(args[part[0]]), Precedence.ATOM if part[1] else operands)
                )
        return self.style.join_parts(parts)

    def _format_operator(self, node: Term) -> Fragment:
        operator_format = OPERATOR_FORMATS[node.label if node.op == Op.ORDER else node.op]
        if node.op == Op.ORDER and node.args[2] is not ZERO:
            operator_format = OPERATOR_FORMATS[f"{node.label} at a point"]
        elif node.op == Op.DIRAC and node.args[1] is not ZERO:
            operator_format = OPERATOR_FORMATS["derivative of delta"]
        elif node.op == Op.WITNESS and node.label == "exists":
            operator_format = OPERATOR_FORMATS["exists"]
        elif node.op in (Op.TABULATE, Op.ONES) and node.args[-1] is ONE:
            operator_format = OPERATOR_FORMATS[f"column of {node.op}"]
        if self.is_latex:
            return Fragment(
                self.style.resolve_brackets(
                    self._fill_template(operator_format.latex, node.args, operator_format.operands)
                ),
                operator_format.level,
            )
        if operator_format.text.endswith(")") and not operator_format.text.endswith("#(1)"):
            return Fragment(self._fill_template(operator_format.text, node.args))
        return Fragment(
            self._fill_template(operator_format.text, node.args, operator_format.operands), operator_format.level
        )

    def _format_notation(self, node: Term) -> Fragment:
        template = node.notation.latex
        if (label := _get_label(node)) is not None:
            fragment = self.format_node(label)
        else:
            text = self.style.simplify_brackets(
                self._fill_template(template if self.is_latex else templates.convert_to_text(template), node.args)
            )
            fragment = Fragment(text, Precedence.POWER if templates.ends_in_superscript(template) else Precedence.ATOM)
        return self._highlight_fragment(fragment) if self._hides_highlight(node) else fragment

    def _hides_highlight(self, notation: Term) -> bool:
        """Whether a highlighted erratum is in the expansion of `notation` but in none of its visible arguments."""
        if not self.marked or notation.expansion is None:
            return False
        positions = {part[0] for part in templates.parse_template(notation.notation.latex) if not isinstance(part, str)}
        visible = find_errata(*(arg for position, arg in enumerate(notation.args) if position in positions))
        return any(erratum in self.marked and erratum not in visible for erratum in find_errata(notation.expansion))

    def _format_erratum(self, node: Term) -> Fragment:
        fragment = self.format_node(node.args[0 if node.erratum in self.printed else 1])
        return self._highlight_fragment(fragment) if node.erratum in self.marked else fragment

    def _highlight_fragment(self, fragment: Fragment) -> Fragment:
        return Fragment(
            self.style.highlight_text(fragment.text),
            fragment.level,
            fragment.closed and self.style.highlight_text(fragment.closed),
        )

    def _format_symbol(self, node: Term, indices: Sequence[str] = (), is_whole_symbol: bool = True) -> Fragment:
        name = parse_name(self._get_name(node))
        if self.is_latex:
            text = name.format_latex(is_whole_symbol and node.declaration.shape is not None, indices)
            return Fragment(text, Precedence.POWER if name.superscript else Precedence.ATOM)
        text = self._get_name(node)
        if not re.fullmatch(r"[\w'^(){}\\]+", text):
            text = f'"{text}"'
        return Fragment(text + "".join(indices), Precedence.POWER if "^" in text else Precedence.ATOM)

    def _format_subscript(self, node: Term) -> Fragment:
        """Format a member, an entry or a slice. The entries of a bold vector are not bold."""
        groups = [self._format_indices(node)]
        base = self._resolve_node(node.args[0])
        if base.op == Op.MEMBER:
            groups.insert(0, self._format_indices(base))
            base = self._resolve_node(base.args[0])
        if self.is_latex:
            keys = [key for group in groups for key in group]
            indices = [self.style.join_parts(keys)] if all(map(_ONE_LETTER.fullmatch, keys)) else keys
        else:
            indices = [f"[{', '.join(group)}]" for group in groups]
        if base.op == Op.SYMBOL:
            return self._format_symbol(base, indices, is_whole_symbol=node.op != Op.ENTRY)
        if self.is_latex:
            return Fragment(f"{self.style.add_brackets(self.format_node(base).text, '[]')}_{{{','.join(indices)}}}")
        return Fragment(self._format_operand(base, Precedence.ATOM) + "".join(indices))

    def _format_indices(self, node: Term) -> list[str]:
        base, *keys = node.args
        if node.op == Op.MEMBER:
            return [self.format_node(key).text for key in keys]
        lengths = get_dimensions(base)
        if node.op == Op.ENTRY:
            text = [self.format_node(key).text for key in keys]
        else:
            text = [self._format_slice(keys[2 * axis], keys[2 * axis + 1], lengths[axis]) for axis in (0, 1)]
        step = len(keys) // 2
        indices = [text[axis] for axis in (0, 1) if lengths[axis] is not ONE or keys[step * axis] is not ONE]
        return indices or text

    def _format_slice(self, first: Term, count: Term, length: Term) -> str:
        if count is ONE:
            return self.format_node(first).text
        if first is ONE and count is length:
            return ":"
        return ":".join(
            self._format_operand(end, Precedence.PRODUCT) for end in (first, normalize_size(first + count - 1))
        )

    def _format_addition(self, node: Term) -> Fragment:
        parts = []
        for position, arg in enumerate(node.args):
            fragment = self.format_node(arg)
            # The brackets of erratum(...) are Python's, not the document's.
            omits_brackets = (position == 0 or arg.op == Op.ERRATUM) and _unwrap_errata(arg, self.printed).op == Op.ADD
            text = self.style.bracket_below(fragment, Precedence.SUM if omits_brackets else Precedence.SIGNED)
            # In `sum x_n - 1` a reader could take the 1 to be summed too. A following sum is unambiguous.
            ends_in_sum = [_ends_in_sum(summand, self.printed) for summand in node.args[position : position + 2]]
            if fragment.closed and fragment.level > Precedence.SUM and ends_in_sum == [True, False]:
                text = fragment.closed
            if position and text.replace("\\boxed{", "").lstrip("«").startswith("-"):
                empty = "{}" if self.is_latex and text[0] != "-" else ""
                text = text.replace("-", f"{empty}- ", 1)
            elif position:
                text = "+ " + text
            parts.append(text)
        return Fragment(" ".join(parts), Precedence.SUM) if len(parts) > 1 else fragment

    def _negate_fragment(self, fragment: Fragment) -> Fragment:
        if fragment.level < Precedence.PRODUCT:
            return Fragment("-" + self.style.add_brackets(fragment.text), Precedence.SIGNED)
        return Fragment("-" + fragment.text, Precedence.SIGNED, fragment.closed and "-" + fragment.closed)

    def _format_multiplication(self, node: Term) -> Fragment:
        factors = list(node.args)
        if len(factors) > 1 and factors[0] is MINUS_ONE:
            return self._negate_fragment(self._format_ratio(factors[1:]))
        return self._format_ratio(factors)

    def _format_ratio(self, factors: list[Term]) -> Fragment:
        """The core has no division: the scalar inverses that end a product are its divisors."""
        divisors: list[Term] = []
        while len(factors) > 1 and _is_reciprocal(factors[-1]):
            divisors.insert(0, factors.pop().args[0])
        product = self._format_factors(factors)
        return self._format_fraction(product, self._format_factors(divisors)) if divisors else product

    def _format_factors(self, factors: Sequence[Term]) -> Fragment:
        if len(factors) == 1:
            return self.format_node(factors[0])
        prefix = last = ""
        level, closed = Precedence.PRODUCT, None
        scaled = sum(factor.shape is not None or _is_quadratic_form(factor) for factor in factors) == 1
        for position, factor in enumerate(factors):
            fragment = self.format_node(factor)
            prefix += closed or last
            if position == 0 and fragment.level == Precedence.SIGNED:
                level = min_precedence = Precedence.SIGNED
            else:
                omits_brackets = factor.op in (Op.ERRATUM, Op.MATMUL) or (scaled and _is_quadratic_form(factor))
                min_precedence = Precedence.PRODUCT if position == 0 or omits_brackets else Precedence.OPERATOR
            last, closed = (
                self.style.bracket_below(fragment, min_precedence),
                fragment.closed if fragment.level >= min_precedence else None,
            )
            if position:
                prefix += self._get_product_separator(prefix, last)
        return Fragment(prefix + last, level, closed and prefix + closed)

    def _get_product_separator(self, left: str, right: str) -> str:
        if not self.is_latex:
            return "*"
        if _STARTS_WITH_DIGIT.match(right):
            return r" \cdot "
        return r"\," if right.startswith(r"\mathrm") or re.search(r"\\mathrm\{\w\w+\}$", left[-40:]) else " "

    def _format_division(self, node: Term) -> Fragment:
        """Python reads -a / b as (-a) / b, where the document has the minus before the fraction."""
        numerator, denominator = node.args
        if numerator.op == Op.NEG:
            return self._negate_fragment(
                self._format_fraction(self.format_node(numerator.args[0]), self.format_node(denominator))
            )
        return self._format_fraction(self.format_node(numerator), self.format_node(denominator))

    def _format_fraction(self, numerator: Fragment, denominator: Fragment) -> Fragment:
        if numerator.level == Precedence.SIGNED and numerator.text.startswith("-"):
            rest = Fragment(numerator.text[1:], Precedence.PRODUCT, numerator.closed and numerator.closed[1:])
            if not (self.is_latex and rest.text.startswith(("(", r"\left("))):
                return self._negate_fragment(self._format_fraction(rest, denominator))
        if self.is_latex:
            return Fragment(rf"\frac{{{numerator.text}}}{{{denominator.text}}}", Precedence.FRACTION)
        numerator_text = (
            numerator.closed
            if numerator.closed and numerator.level > Precedence.SUM
            else self.style.bracket_below(numerator, Precedence.PRODUCT)
        )
        text = f"{numerator_text}/{self.style.bracket_below(denominator, Precedence.POWER)}"
        return Fragment(text, Precedence.PRODUCT, f"({text})")

    def _format_power(self, node: Term) -> Fragment:
        base = self._format_operand(node.args[0], Precedence.ATOM)
        exponent = self.format_node(node.args[1])
        if self.is_latex:
            exponent_text = re.sub(r"^(-?)\\frac\{(\w+)\}\{(\d+)\}$", r"\1\2/\3", exponent.text)
            return Fragment(f"{base}^{{{exponent_text}}}", Precedence.POWER)
        is_negative_integer = re.fullmatch(r"-\d+", exponent.text)
        return Fragment(
            f"{base}^{exponent.text if is_negative_integer else self.style.bracket_below(exponent, Precedence.ATOM)}",
            Precedence.POWER,
        )

    def _format_application(self, name: str, args: Sequence[Term], level: Precedence = Precedence.ATOM) -> Fragment:
        return Fragment(name + self.style.add_brackets(self._format_list(args)), level)

    def _format_call(self, node: Term) -> Fragment:
        name = node.function
        if name == "polygamma" and node.args[0] is ZERO:
            return Fragment(
                self.style.resolve_brackets(
                    self._fill_template(FUNCTIONS["digamma"][0] if self.is_latex else "psi(#2)", node.args)
                )
            )
        if not self.is_latex:
            return self._format_application(name, node.args)
        if name in PREFIX_FUNCTIONS:
            argument = self.format_node(node.args[0])
            closed = f"\\{name}{self.style.add_brackets(argument.text)}"
            if argument.level in (Precedence.ATOM, Precedence.FRACTION):
                return Fragment(f"\\{name} {argument.text}", Precedence.OPERATOR, closed)
            return Fragment(closed, Precedence.OPERATOR)
        # Bars around a matrix are its determinant, and double bars are its norm.
        if name == "abs" and node.args[0].op == Op.DET:
            return Fragment(rf"\left|\det {self._format_operand(node.args[0].args[0], Precedence.POWER)}\right|")
        if name in FUNCTIONS and (name != "abs" or node.shape is None):
            template, level = FUNCTIONS[name]
            return Fragment(self.style.resolve_brackets(self._fill_template(template, node.args)), level)
        return self._format_application(rf"\operatorname{{{name}}}", node.args)

    def _format_prefix_operator(
        self, head: str, body: Term, min_precedence: Precedence = Precedence.PRODUCT
    ) -> Fragment:
        text = f"{head} {self._format_operand(body, min_precedence)}"
        return Fragment(text, Precedence.OPERATOR, self.style.add_brackets(text))

    def _format_range_binder(self, node: Term) -> Fragment:
        index, low, high = (self.format_node(arg).text for arg in node.args[1:])
        word = self.style.get_word(node.op)
        body, condition = node.args[0], ""
        if body.op == Op.NOTATION and body.payload is RESTRICTED_OPERANDS.get(node.op):
            body, condition = body.args[0], self.format_node(body.args[1]).text
        if not self.is_latex:
            where = f" where {condition}" if condition else ""
            return Fragment(f"{word}({self.format_node(body).text}, {index} = {low}..{high}{where})")
        if node.op in (Op.LARGEST, Op.SMALLEST):
            return self._format_prefix_operator(rf"{word}_{{{low} \leq {index} \leq {high}}}", body)
        where = rf",\, {condition}" if condition else ""
        return self._format_prefix_operator(f"{word}_{{{index}={low}{where}}}^{{{high}}}", body)

    def _format_integral(self, node: Term) -> Fragment:
        variable, low, high = (self.format_node(arg).text for arg in node.args[1:])
        whole_space = node.args[1].shape is not None
        if not self.is_latex:
            span = "" if whole_space else f" = {low}..{high}"
            return Fragment(f"integral({self.format_node(node.args[0]).text}, {variable}{span})")
        head = r"\int" if whole_space else rf"\int_{{{low}}}^{{{high}}}"
        return Fragment(
            rf"{head} {self._format_operand(node.args[0], Precedence.SIGNED)} \,\mathrm{{d}}{variable}",
            Precedence.OPERATOR,
        )

    def _format_limit(self, node: Term) -> Fragment:
        infinite = self.style.get_word("oo") in (point := self.format_node(node.args[2]).text)
        side = "" if infinite or node.label not in ("+", "-") else node.label
        if side:
            point = self._format_operand(node.args[2], Precedence.ATOM) + (f"^{{{side}}}" if self.is_latex else side)
        variable = self.format_node(node.args[1]).text
        if self.is_latex:
            return self._format_prefix_operator(rf"\lim_{{{variable} \to {point}}}", node.args[0])
        return Fragment(f"lim({self.format_node(node.args[0]).text}, {variable} -> {point})")

    def _format_derivative(self, node: Term) -> Fragment:
        body, variable = self._resolve_node(node.args[0]), self._format_operand(node.args[1], Precedence.POWER)
        if not self.is_latex:
            text = f"d/d{variable}({self.format_node(body).text})"
            return Fragment(text, Precedence.OPERATOR, f"({text})")
        numerator_text, denominator_text = r"\partial", rf"\partial {variable}"
        if body.op == Op.DERIVATIVE and body.args[0].shape is None:
            inner = body.args[1]
            numerator_text = r"\partial^{2}"
            if node.args[1].shape is not None and inner.shape is not None:
                denominator_text = rf"\partial {self._format_operand(inner, Precedence.POWER)}\,"
                denominator_text += rf"\partial {self._format_operand(node.args[1], Precedence.ATOM)}^{{\top}}"
            elif inner is node.args[1]:
                denominator_text = rf"\partial {self._format_operand(inner, Precedence.ATOM)}^{{2}}"
            else:
                denominator_text += rf"\,\partial {self._format_operand(inner, Precedence.POWER)}"
            body = self._resolve_node(body.args[0])
        if body.op in (Op.SYMBOL, Op.MEMBER, Op.APPLY, Op.NOTATION):
            return Fragment(
                rf"\frac{{{numerator_text} {self.format_node(body).text}}}{{{denominator_text}}}", Precedence.FRACTION
            )
        return self._format_prefix_operator(
            rf"\frac{{{numerator_text}}}{{{denominator_text}}}", body, Precedence.OPERATOR
        )

    def _format_piecewise(self, node: Term) -> Fragment:
        rows = []
        for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
            text = self.format_node(value).text
            if condition.op == Op.CONSTANT and condition.label == "true":
                rows.append(rf"{text} & \text{{otherwise}}" if self.is_latex else f"{text} otherwise")
            else:
                rows.append(text + (r" & \text{if } " if self.is_latex else " if ") + self.format_node(condition).text)
        if not self.is_latex:
            return Fragment(f"{{{'; '.join(rows)}}}")
        text = r"\begin{cases} " + _join_rows(rows) + r" \end{cases}"
        return Fragment(text, Precedence.OPERATOR, self.style.add_brackets(text))

    def _format_block(self, node: Term) -> Fragment:
        cells = [self.format_node(arg).text for arg in node.args]
        rows = [cells[start : start + node.block_width] for start in range(0, len(cells), node.block_width)]
        if self.is_latex:
            return Fragment(format_matrix_latex(rows))
        return Fragment("[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]")

    def _format_connective(self, node: Term) -> Fragment:
        parts = [self._format_operand(arg, Precedence.RELATION) for arg in node.args]
        return Fragment(
            self.style.get_word(node.op).join(parts), Precedence.AND if node.op == Op.AND else Precedence.OR
        )

    def _format_fact(self, node: Term) -> Fragment:
        predicate = " is " + describe_fact(node.label)
        return Fragment(
            self._format_operand(node.args[0], Precedence.SUM)
            + (rf"\text{{{predicate}}}" if self.is_latex else predicate),
            Precedence.RELATION,
        )

    def _format_rule(self, node: Term) -> Fragment:
        variables = self._format_tuple([self.format_node(variable).text for variable in node.args[1:]])
        return Fragment(
            variables + self.style.get_word("maps to") + self.format_node(node.args[0]).text, Precedence.STATEMENT
        )

    def _format_tuple(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else self.style.add_brackets(", ".join(parts))

    def _format_bindings(self, args: Sequence[Term]) -> list[tuple[str, str]]:
        """Format the (variable, value) pairs in `args`. A family whose value is a rule is printed as its general
        member.
        """
        pairs = []
        for variable, value in zip(args[::2], args[1::2], strict=True):
            rule = self._resolve_node(value)
            if rule.op == Op.RULE and variable.op == Op.SYMBOL and len(variable.declaration.axes) == len(rule.args) - 1:
                variable, value = variable[rule.args[1:]], rule.args[0]
            pairs.append((self.format_node(variable).text, self._format_operand(value, Precedence.SUM)))
        return pairs

    def _format_assignment(self, node: Term) -> Fragment:
        return Fragment(
            ", ".join(f"{name} = {value}" for name, value in self._format_bindings(node.args)), Precedence.RELATION
        )

    def _format_arg_extremum(self, sense: str, objective: Term, variables: str) -> str:
        if not self.is_latex:
            return f"{self.style.get_word(sense)}({self.format_node(objective).text}, over {variables})"
        operand = self._format_operand(objective, Precedence.PRODUCT)
        return rf"\underset{{{variables}}}{{{self.style.get_word(sense)}}}\; {operand}"

    def _format_optimum(self, node: Term) -> Fragment:
        names, values = zip(*self._format_bindings(node.args[1:]), strict=True)
        extremum = self._format_arg_extremum(node.label, node.args[0], ", ".join(names))
        return Fragment(f"{extremum} = {self._format_tuple(values)}", Precedence.RELATION)

    def _format_same_optimum(self, node: Term) -> Fragment:
        variables = self.format_node(node.args[2]).text
        sides = [
            self._format_arg_extremum(sense, side, variables)
            for sense, side in zip(node.senses, node.args, strict=False)
        ]
        return Fragment(" = ".join(sides), Precedence.RELATION)


def _join_rows(rows: Sequence[str]) -> str:
    # The empty group keeps a row that starts with [ or * from being read as an option of \\.
    return r" \\ ".join("{}" * row.startswith(("[", "*")) + row for row in rows)


def format_matrix_latex(rows: Sequence[Sequence[str]]) -> str:
    return r"\begin{pmatrix} " + _join_rows([" & ".join(row) for row in rows]) + r" \end{pmatrix}"


def describe_fact(fact: str) -> str:
    return "of full rank" if fact == "full_rank" else fact.replace("_", " ")


def _get_label(notation: Term) -> Term | None:
    """Return the argument of `notation` if its template is a single placeholder such as `#2`."""
    match templates.parse_template(notation.notation.latex):
        case ("", (int(position), False), "") if 0 <= position < len(notation.args):
            return notation.args[position]
    return None


def _unwrap_errata(node: Term, printed: Collection[Erratum]) -> Term:
    while node.op == Op.ERRATUM:
        node = node.args[0 if node.erratum in printed else 1]
    return node


def _ends_in_sum(node: Term, printed: Collection[Erratum]) -> bool:
    while (node := _unwrap_errata(node, printed)).op in (Op.NEG, Op.MUL):
        node = node.args[-1]
    return node.op in (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST)


def _is_quadratic_form(node: Term) -> bool:
    """Return whether `node` has the form x^T A x, which needs no brackets after a number."""
    return (
        node.op == Op.MUL and node.shape is None and node.args[0].op == Op.TRANSPOSE and node.args[-1].shape is not None
    )


def _is_reciprocal(node: Term) -> bool:
    return node.op == Op.POW and node.args[1] is MINUS_ONE and node.shape is None


_PRINTERS: dict[str, Callable[[Printer, Term], Fragment]] = {
    Op.NUMBER: lambda p, node: numbers.format_number(node.value, p.style),
    Op.INEXACT: lambda p, node: numbers.format_number(node.value, p.style, exact=False),
    Op.ROUNDED: lambda p, node: numbers.format_decimal(node.label, p.style),
    Op.CONSTANT: lambda p, node: Fragment(p.style.get_word(node.label)),
    Op.NEG: lambda p, node: p._negate_fragment(p.format_node(node.args[0])),
    Op.MATMUL: lambda p, node: p._format_factors(node.args),
    Op.APPLY: lambda p, node: p._format_application(p._format_operand(node.args[0], Precedence.POWER), node.args[1:]),
    Op.LAW: lambda p, node: p._format_application(p.style.get_word(node.label), node.args),
    Op.VARIABLES: lambda p, node: Fragment(p._format_list(node.args), Precedence.RELATION),
    **dict.fromkeys((Op.MEMBER, Op.ENTRY, Op.SLICE), Printer._format_subscript),
    **dict.fromkeys((Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST), Printer._format_range_binder),
    **dict.fromkeys((Op.AND, Op.OR), Printer._format_connective),
    Op.SYMBOL: Printer._format_symbol,
    Op.NOTATION: Printer._format_notation,
    Op.ERRATUM: Printer._format_erratum,
    Op.ADD: Printer._format_addition,
    Op.MUL: Printer._format_multiplication,
    Op.DIV: Printer._format_division,
    Op.POW: Printer._format_power,
    Op.CALL: Printer._format_call,
    Op.INTEGRAL: Printer._format_integral,
    Op.LIMIT: Printer._format_limit,
    Op.DERIVATIVE: Printer._format_derivative,
    Op.PIECEWISE: Printer._format_piecewise,
    Op.BLOCK: Printer._format_block,
    Op.FACT: Printer._format_fact,
    Op.RULE: Printer._format_rule,
    Op.ASSIGNMENT: Printer._format_assignment,
    Op.OPTIMUM: Printer._format_optimum,
    Op.SAME_OPTIMUM: Printer._format_same_optimum,
}
