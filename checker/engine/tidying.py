"""Rebuilds terms as a person writes them: with fractions, differences, square roots and plain quadratic forms."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from checker.ir import build
from checker.ir.build import HALF, ONE, ZERO, number
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions, is_one
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import collect_symbols, replace_args, substitute, transform_term, walk_terms

_TRAILING_OPERATIONS = (Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.EXPECT, Op.LIMIT, Op.DERIVATIVE, Op.TRACE, Op.INDICATOR)
_MAX_EVALUATED_EXPONENT = 16
_INDEX_NAMES, _VARIABLE_NAMES = "ijklmnrs", "tuvwsrxyz"


@dataclass
class Product:
    """`coefficient`, times each scalar base in `powers` to its exponent, times `matrices` in order."""

    coefficient: Fraction = Fraction(1)
    powers: dict[Term, Term] = field(default_factory=dict)
    matrices: list[Term] = field(default_factory=list)

    def multiply_power(self, base: Term, exponent: Term) -> None:
        self.powers[base] = build_sum([self.powers[base], exponent]) if base in self.powers else exponent

    def multiply_factor(self, node: Term, sign: int = 1) -> None:
        """Multiply by `node`, or divide by it if `sign` is -1."""
        args = node.args
        if node.op == Op.NUMBER and (node.value or sign > 0):
            self.coefficient *= node.value**sign
        elif node.op == Op.NEG:
            self.coefficient *= -1
            self.multiply_factor(args[0], sign)
        elif node.op == Op.DIV:
            self.multiply_factor(args[0], sign)
            self.multiply_factor(args[1], -sign)
        elif node.op == Op.TRACE and _is_scalar_product(args[0]):
            self.multiply_factor(make_term(Op.MUL, args[0].args), sign)
        elif node.op in (Op.MUL, Op.MATMUL) and node.shape is not None:
            for arg in args:
                self.multiply_factor(arg)
        elif node.op == Op.MUL:
            outer_matrices, self.matrices = self.matrices, []
            for arg in args:
                self.multiply_factor(arg, sign)
            self.matrices = outer_matrices
        elif node.shape is not None:
            self._append_matrix(node, sign)
        elif node.op == Op.POW and args[1] is build.MINUS_ONE:
            self.multiply_factor(args[0], -sign)
        elif node.op == Op.POW or node.function == "sqrt":
            exponent = args[1] if node.op == Op.POW else HALF
            self.multiply_power(args[0], exponent if sign > 0 else negate_term(exponent))
        else:
            self.multiply_power(node, number(sign))

    def _append_matrix(self, matrix: Term, sign: int) -> None:
        self.matrices.append(matrix)
        if is_one(get_dimensions(self.matrices[0])[0]) and is_one(get_dimensions(matrix)[1]):
            self.multiply_power(_join_factors(_drop_identities(self.matrices)), number(sign))
            self.matrices = []

    def to_term(self) -> Term:
        matrices = _drop_identities(self.matrices)
        if not self.coefficient or any(matrix.op == Op.ZEROS for matrix in matrices):
            return build.zeros_like(_join_factors(matrices))
        coefficient, numerator, denominator, trailing = self.coefficient, [], [], []
        for base, exponent in self.powers.items():
            if exponent is ZERO or base is ONE:
                continue
            if _is_rational_power(base, exponent):
                coefficient *= base.value**exponent.value.numerator
            elif exponent.op == Op.NUMBER and exponent.value < 0:
                denominator.append(_raise_base(base, number(-exponent.value)))
            elif exponent is ONE and (base.op in _TRAILING_OPERATIONS or is_quadratic_form(base)):
                trailing.append(base)
            else:
                numerator.append(_raise_base(base, exponent))
        numerator.sort(key=lambda factor: factor.op == Op.CALL and factor.function != "sqrt")
        if not matrices and any(factor.op in _TRAILING_OPERATIONS for factor in denominator):
            numerator, trailing = numerator + trailing, []
        head = _join_factors([number(abs(coefficient.numerator)), *numerator])
        divisor = _join_factors([number(coefficient.denominator), *denominator])
        result = _join_factors([head if divisor is ONE else head / divisor, *trailing, *matrices])
        if coefficient > 0:
            return result
        return number(-result.value) if result.op == Op.NUMBER else -result


def _is_rational_power(base: Term, exponent: Term) -> bool:
    return (
        base.op == exponent.op == Op.NUMBER
        and base is not ZERO
        and exponent.value.denominator == 1
        and abs(exponent.value) <= _MAX_EVALUATED_EXPONENT
    )


def _is_scalar_product(node: Term) -> bool:
    return node.op == Op.MATMUL and is_one(get_dimensions(node.args[0])[0]) and is_one(get_dimensions(node.args[-1])[1])


def is_quadratic_form(node: Term) -> bool:
    """Return whether `node` is a scalar that is a product of matrices alone, such as x'Ay."""
    return node.op == Op.MUL and node.shape is None and all(arg.shape is not None for arg in node.args)


def _drop_identities(matrices: Sequence[Term]) -> list[Term]:
    return [matrix for matrix in matrices if matrix.op != Op.IDENTITY] or list(matrices[:1])


def _join_factors(factors: Iterable[Term]) -> Term:
    kept = [factor for factor in factors if factor is not ONE]
    return make_term(Op.MUL, tuple(kept)) if len(kept) > 1 else kept[0] if kept else ONE


def _raise_base(base: Term, exponent: Term) -> Term:
    if exponent is HALF:
        return build.call("sqrt", base)
    return build.power(base, build_product([exponent]) if exponent.op == Op.NUMBER else exponent)


def split_product(*factors: Term) -> Product:
    product = Product()
    for factor in factors:
        product.multiply_factor(factor)
    product.powers = {base: _fold_fraction(exponent) for base, exponent in product.powers.items()}
    return product


def _fold_fraction(node: Term) -> Term:
    """Return `node` as one NUMBER if it is a signed ratio of two."""
    if node.op == Op.NEG and (operand := _fold_fraction(node.args[0])).op == Op.NUMBER:
        return number(-operand.value)
    is_ratio = node.op == Op.DIV and all(arg.op == Op.NUMBER for arg in node.args) and node.args[1].value
    return number(node.args[0].value / node.args[1].value) if is_ratio else node


def build_product(factors: Iterable[Term]) -> Term:
    """Return the product of `factors`, with numbers multiplied and equal bases merged."""
    return split_product(*factors).to_term()


def negate_term(node: Term) -> Term:
    if node.op == Op.NUMBER:
        return number(-node.value)
    return build_product([build.MINUS_ONE, node])


def split_sum(node: Term) -> list[Term]:
    """Return the signed summands of `node`."""
    if node.op == Op.ADD:
        return [summand for arg in node.args for summand in split_sum(arg)]
    if node.op == Op.NEG and node.args[0].op in (Op.ADD, Op.NEG):
        return [negate_term(summand) for summand in split_sum(node.args[0])]
    return [node]


def build_sum(summands: Sequence[Term]) -> Term:
    """Return the sum of `summands`, with like terms collected, numbers last and a positive term first."""
    coefficients: dict[Term, Fraction] = {}
    like_terms: dict[Hashable, Term] = {}
    for summand in (part for operand in summands for part in split_sum(operand)):
        product = split_product(summand)
        unscaled = replace(product, coefficient=Fraction(1)).to_term()
        key = like_terms.setdefault((frozenset(product.powers.items()), tuple(product.matrices)), unscaled)
        if key.op != Op.ZEROS:
            coefficients[key] = coefficients.get(key, Fraction(0)) + product.coefficient
    keys = sorted((key for key in coefficients if coefficients[key]), key=lambda key: key is ONE)
    if first_positive := [key for key in keys if coefficients[key] > 0][:1]:
        keys = list(dict.fromkeys((*first_positive, *keys)))
    parts = tuple(build_product([number(coefficients[key]), key]) for key in keys)
    if len(parts) > 1:
        return make_term(Op.ADD, parts)
    return parts[0] if parts else build.zeros_like(summands[0]) if summands else ZERO


def tidy_term(root: Term) -> Term:
    """Return a term that equals `root` wherever that is defined, in the notation of a textbook."""

    def tidy_node(node: Term) -> Term:
        if node.op == Op.NOTATION:
            return node
        if node.op == Op.TRACE and _is_scalar_product(node.args[0]):
            return build_product(map(tidy_node, node.args[0].args))
        if node not in results:
            results[node] = tidy_operation(replace_args(node, map(tidy_node, node.args)))
        return results[node]

    results: dict[Term, Term] = {}
    return tidy_node(root)


def tidy_operation(node: Term) -> Term:
    """Return `node` with its outermost operation tidied."""
    match node.op:
        case Op.ADD:
            return build_sum(node.args)
        case Op.MUL | Op.MATMUL | Op.DIV | Op.NEG | Op.POW:
            return build_product([node])
        case Op.TRANSPOSE if node.args[0].op == Op.TRANSPOSE:
            return node.args[0].args[0]
        case Op.INVERSE | Op.TRANSPOSE | Op.DET if node.args[0].op == Op.IDENTITY:
            return ONE if node.op == Op.DET else node.args[0]
        case Op.CALL if (node.function, node.args) in (("log", (ONE,)), ("exp", (ZERO,)), ("exp", (ONE,))):
            return ZERO if node.function == "log" else ONE if node.args[0] is ZERO else build.E
    return node


def count_printed_nodes(root: Term) -> int:
    """Return the size of `root` as printed. A notation counts as its arguments, and a named value as one node."""
    if root.op == Op.NOTATION:
        return 1 + sum(map(count_printed_nodes, get_printed_args(root)))
    return 1 if root.op == Op.MEMBER else 1 + sum(map(count_printed_nodes, root.args))


def get_printed_args(node: Term) -> tuple[Term, ...]:
    """Return the arguments of `node` that the printer shows."""
    if node.op != Op.NOTATION:
        return node.args
    latex = node.notation.latex
    return tuple(
        arg
        for index, arg in enumerate(node.args, 1)
        if f"#{index}" in latex or f"#{{{index}}}" in latex or f"#({index})" in latex
    )


def restore_symbols(lowered: Term, originals: Sequence[Term]) -> Term:
    """Return `lowered` in the symbols of `originals`, from which it was derived.

    Free symbols get their original declarations. A bound variable gets the name that `originals` use for the same
    range, or else one that they do not use.
    """
    symbols = {_get_symbol_key(symbol): symbol for symbol in collect_symbols(*originals)}
    taken_names = {name for name, _ in symbols}
    binders = [node for node in walk_terms(*originals) if len(get_bound_variables(node)) == 1]
    for symbol in (node for node in walk_terms(*originals) if node.op == Op.SYMBOL):
        symbols.setdefault(_get_symbol_key(symbol), symbol)

    def restore_symbol(node: Term) -> Term:
        if (
            node.op == Op.MUL and sum(arg.shape is not None for arg in node.args) < 2
        ):  # the prover orders scalars by their hash
            return replace_args(node, sorted(node.args, key=_get_factor_sort_key))
        is_free = node.op == Op.SYMBOL and not node.declaration.level
        return symbols.get(_get_symbol_key(node), node) if is_free else node

    def choose_variable(variable: Term, binder: Term, enclosing_names: frozenset[str]) -> Term:
        used_names = enclosing_names | {symbol.declaration.name for symbol in binder.free_symbols}
        is_index = "integer" in variable.declaration.facts
        candidates = [
            other.args[1]
            for other in binders
            if ("integer" in other.args[1].declaration.facts) == is_index
            and other.args[1].shape == variable.shape
            and not other.args[1].declaration.level
            and [str(end) for end in other.args[2:]] == [str(end) for end in binder.args[2:]]
        ]
        candidates.sort(key=lambda candidate: candidate.declaration.name != variable.declaration.name)
        if matches := [candidate for candidate in candidates if candidate.declaration.name not in used_names]:
            return matches[0]
        names = (variable.declaration.name, *(_INDEX_NAMES if is_index else _VARIABLE_NAMES))
        name = next((name for name in names if name not in used_names | taken_names), None)
        return make_term(Op.SYMBOL, (), replace(variable.declaration, name=name, level=0)) if name else variable

    def rename_variables(node: Term, enclosing_names: frozenset[str]) -> Term:
        variables, body = [], node.args[0] if node.args else node
        for variable in get_bound_variables(node):
            variables.append(choose_variable(variable, node, enclosing_names))
            enclosing_names |= {variables[-1].declaration.name}
            body = substitute(body, {variable: variables[-1]})
        args = (body, *variables, *node.args[1 + len(variables) :]) if variables else node.args
        return replace_args(node, (rename_variables(arg, enclosing_names) for arg in args))

    return rename_variables(transform_term(lowered, restore_symbol), frozenset())


def _get_symbol_key(symbol: Term) -> tuple[str, int]:
    return symbol.declaration.name, len(symbol.declaration.axes)


def _get_factor_sort_key(factor: Term) -> tuple[bool, bool, str]:
    base = factor.args[0] if factor.op == Op.POW else factor
    is_simple = base.op in (Op.SYMBOL, Op.NUMBER, Op.CONSTANT)
    name = base.declaration.name if base.op == Op.SYMBOL else ""
    return (True, True, "") if factor.shape is not None else (False, not is_simple, name)
