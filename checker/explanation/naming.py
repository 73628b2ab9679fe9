"""Names the rule that leads from one formula to another."""

import re
from collections import Counter
from collections.abc import Callable, Hashable

from checker.engine.tidying import get_printed_args, is_quadratic_form, split_product, split_sum, tidy_term
from checker.explanation.model import Law
from checker.explanation.notations import get_text, has_only_numbers, is_expectation, is_probability, walk_printed
from checker.explanation.steps import join_phrases
from checker.ir.build import TWO
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import get_base_symbol

# Each law is implied by the name of the law that it maps to.
_IMPLIED_LAWS = (
    (Law.LINEAR_TRACE, Law.CYCLIC_TRACE),
    (Law.SCALAR_TRACE, Law.CYCLIC_TRACE),
    (Law.EXPONENT, Law.LOGARITHM),
    (Law.PRODUCT, Law.LOGARITHM),
    (Law.SUM, Law.INDEPENDENCE),
    (Law.NORMALISATION, Law.INDEPENDENCE),
    (Law.ENUMERATION, Law.INDEPENDENCE),
    (Law.SUM, Law.ENUMERATION),
    (Law.SUM, Law.NORMALISATION),
    (Law.SUM, Law.PRODUCT),
    (Law.PRODUCT, Law.ENUMERATION),
)


# Methods of the prover that say little to a reader, and the operations that select a more specific name.
_GENERIC_METHODS = frozenset(
    ("algebra", "matrix algebra", "index notation", "the algebra of sums", "the algebra of products", "differentiation")
)
_FUNCTION_NAMES = {"log": "logarithm", "exp": "exponential", "abs": "absolute value", "sin": "sine", "cos": "cosine"}
_OPERATION_RULES = (
    ((Op.INDICATOR, Op.PIECEWISE, "abs", "sign", "max", "min"), "considering each case"),
    ((Op.KRON, Op.VEC), "the rules for Kronecker products"),
    ((Op.DET,), Law.DETERMINANT),
    ((Op.BLOCK, Op.ENTRY, Op.SLICE, Op.TABULATE, Op.DIAG, Op.ONES), "writing out the entries"),
    (("gamma", "factorial", "binomial", "beta", "polygamma"), Law.GAMMA),
    ((Op.EXPECT,), "the expectation under the given distribution"),
    ((Op.INVERSE,), Law.INVERSE),
    ((Op.TRACE,), "the rules for traces"),
    ((Op.PRODUCT,), Law.PRODUCT),
    ((Op.SUM,), "rearranging the sums"),
    (("log",), Law.LOGARITHM),
    ((Op.TRANSPOSE,), "matrix algebra"),
)


def list_operations(*roots: Term) -> set[str]:
    """Return the operations and functions that are printed in `roots`."""
    return {Op.EXPECT if is_expectation(node) else node.function or node.op for node in walk_printed(*roots)}


def split_phrases(rule: str) -> list[str]:
    """Return the phrases that `join_phrases` joined. A phrase that itself contains "and" stays whole."""
    return re.split(
        r", (?!up to|since|in both|to the)| and (?=the |an? |matrix |index |\w+ing |\w+ity|\w+ion\b|[A-Z])", rule
    )


def name_method(method: str, before: Term, after: Term) -> str:
    """Return the rule of a step from `before` to `after` that the prover made by `method`."""
    phrases = [phrase for phrase in split_phrases(method) if phrase not in _GENERIC_METHODS]
    if phrases and phrases != [Law.LOGARITHM]:
        return join_phrases(phrases)
    if has_only_numbers(before, after):
        return "arithmetic"
    if any(map(is_probability, walk_printed(before, after))) and not (before.free_symbols or after.free_symbols):
        return "the given distribution"
    shared = {get_text(node) for node in walk_printed(before)} & {get_text(node) for node in walk_printed(after)}
    changed = {
        Op.EXPECT if is_expectation(node) else node.function or node.op
        for node in walk_printed(before, after)
        if get_text(node) not in shared
    }
    return next((rule for operations, rule in _OPERATION_RULES if changed.intersection(operations)), "simplification")


def get_unordered_key(node: Term) -> Hashable:
    """Return a key that is equal for terms that differ only in the order of summands and of scalar factors."""

    def compute_key(part: Term) -> Hashable:
        if part.op == Op.ADD:
            return frozenset(map(compute_key, part.args))
        if (
            part.op in (Op.MUL, Op.DIV, Op.NEG, Op.POW)
            and not is_quadratic_form(part)
            and part.args[0].args + part.args[1:]
        ):
            product = split_product(part)
            if part not in product.matrices:
                powers = frozenset((compute_key(base), compute_key(k)) for base, k in product.powers.items())
                return product.coefficient, powers, tuple(map(compute_key, product.matrices))
        if part.op == Op.NOTATION or not part.args:
            return get_text(part)
        return part.op, part.function, tuple(map(compute_key, part.args))

    return compute_key(tidy_term(node))


def _list_own_nodes(side: Term, other: Term, matches: Callable[[Term], bool]) -> list[Term]:
    """Return the subterms of `side` that match, and that `other` lacks."""
    shared = {get_unordered_key(node) for node in walk_printed(other) if matches(node)}
    return [node for node in walk_printed(side) if matches(node) and get_unordered_key(node) not in shared]


def _is_low_rank_update(node: Term) -> bool:
    return node.op == Op.ADD and any(len(split_product(part).matrices) > 1 for part in split_sum(node))


def _name_inverse_law(before: Term, after: Term) -> str:
    def is_updated_inverse(node: Term) -> bool:
        return node.op == Op.INVERSE and _is_low_rank_update(node.args[0])

    def is_scalar_update(node: Term) -> bool:
        return node.op == Op.DIV and node.args[1].op == Op.ADD and any(map(is_quadratic_form, node.args[1].args))

    for side, other in ((before, after), (after, before)):
        if _list_own_nodes(side, other, is_updated_inverse):
            if _list_own_nodes(other, side, is_updated_inverse):
                is_single_product = all(len(split_sum(part)) == 1 for part in (before, after))
                is_push_through = is_single_product and Op.INVERSE not in (before.op, after.op) and before.shape
                return "the push-through identity" if is_push_through else "the Woodbury identity"
            if _list_own_nodes(other, side, is_scalar_update):
                return "the Sherman-Morrison formula"
    return Law.INVERSE


def _name_determinant_law(before: Term, after: Term) -> str:
    def is_updated_determinant(node: Term) -> bool:
        return node.op == Op.DET and _is_low_rank_update(node.args[0])

    has_update = any(_list_own_nodes(*pair, is_updated_determinant) for pair in ((before, after), (after, before)))
    has_blocks = any(node.op == Op.BLOCK for node in walk_printed(before, after))
    return "the matrix determinant lemma" if has_update and not has_blocks else Law.DETERMINANT


def _name_gamma_law(before: Term, after: Term) -> str:
    return Law.GAMMA if list_operations(before, after) & {"gamma", "beta"} else "the properties of factorials"


def _list_squared_sums(node: Term) -> list[Term]:
    """Return each sum in `node` that is squared, or that is on both ends of a quadratic form."""
    squares = []
    for part in walk_printed(tidy_term(node)):
        if part.op == Op.POW and part.args[1] is TWO:
            squares.append(part.args[0])
        elif is_quadratic_form(part) and part.args[0] is part.args[-1].T:
            squares.append(part.args[-1])
    return [square for square in squares if square.op == Op.ADD]


def list_bracketed_sums(node: Term) -> set[Hashable]:
    """Return a key for each sum that is a factor, a base or a transposed operand in `node`."""
    parts = [part for part in walk_printed(tidy_term(node)) if part.op in (Op.MUL, Op.POW, Op.TRANSPOSE)]
    return {get_unordered_key(arg) for part in parts for arg in part.args if arg.op == Op.ADD}


def count_summands(node: Term) -> int:
    return sum(map(count_summands, get_printed_args(node))) + (len(node.args) - 1) * (node.op == Op.ADD)


def _count_symbols(node: Term) -> int:
    return 1 if node.op == Op.SYMBOL else sum(map(_count_symbols, get_printed_args(node)))


def _completes_square(before: Term, after: Term, variables: tuple[Term, ...]) -> bool:
    """Return whether `after` has one new squared sum that contains a variable, and no other square of it."""
    known = set(map(get_unordered_key, _list_squared_sums(before)))
    new_squares = [square for square in _list_squared_sums(after) if get_unordered_key(square) not in known]
    if variables:
        symbols = set(map(get_base_symbol, variables))
        return any(not symbols.isdisjoint(square.free_symbols) for square in new_squares)
    summands = [part for node in walk_printed(after) if node.op == Op.ADD for part in split_sum(node)]
    return len(new_squares) == 1 and not known and any(_list_squared_sums(part) == new_squares for part in summands)


def _count_features(node: Term) -> Counter[str]:
    counts = Counter[str]()
    for part in walk_printed(node):
        if part.op in (Op.MUL, Op.POW, Op.NEG, Op.TRANSPOSE, Op.DIV):
            operands = part.args[:1] if part.op in (Op.POW, Op.DIV) else part.args
            counts["brackets"] += sum(arg.op == Op.ADD for arg in operands)
        counts["transposes"] += part.op == Op.TRANSPOSE and part.args[0].op in (Op.MUL, Op.TRANSPOSE)
        counts["divisors"] += part.op == Op.DIV and not has_only_numbers(part.args[1])
    return counts


def _name_algebra(before: Term, after: Term) -> str:
    if has_only_numbers(before, after):
        return "arithmetic"
    old, new = _count_features(before), _count_features(after)
    if get_unordered_key(before) == get_unordered_key(after):
        if (growth := count_summands(after) - count_summands(before)) not in (0, 1):
            return "adding and subtracting the same terms" if growth > 1 else "collecting like terms"
        if _count_symbols(after) < _count_symbols(before):
            return "cancelling common factors" if old["divisors"] else "combining equal factors"
        return "regrouping terms and factors"
    if before.op == Op.ADD and after.op == Op.DIV and old["divisors"] and new["divisors"]:
        return "a common denominator"
    if before.op == Op.DIV and after.op == Op.ADD and new["divisors"] > old["divisors"] > 0:
        return "splitting the fraction"
    if old["transposes"] != new["transposes"]:
        return "the transpose of a product"
    if (
        old["divisors"] == new["divisors"] > 0
        and _count_symbols(after) < _count_symbols(before)
        and not old["brackets"]
    ):
        return "cancelling common factors"
    if old["divisors"] > new["divisors"]:
        return "combining the fractions and cancelling" if old["divisors"] > 1 else "cancelling common factors"
    if old["brackets"] != new["brackets"]:
        return "multiplying out" if old["brackets"] > new["brackets"] else "taking out common factors"
    return "rearranging the fractions" if old["divisors"] else "multiplying out and collecting terms"


def name_laws(before: Term, after: Term, laws: frozenset[Law], variables: tuple[Term, ...] = ()) -> str:
    """Return the rule by which `after` follows from `before`, given that it needs `laws` besides algebra."""
    named = laws - {law for law, implying in _IMPLIED_LAWS if implying in laws} - {Law.SYMMETRY}
    if before.function == after.function == "exp":
        named -= {Law.EXPONENT}
    special = {Law.INVERSE: _name_inverse_law, Law.DETERMINANT: _name_determinant_law, Law.GAMMA: _name_gamma_law}
    phrases = [special[law](before, after) if law in special else str(law) for law in Law if law in named]
    if "the matrix determinant lemma" in phrases and Law.INVERSE in phrases:
        phrases.remove(Law.INVERSE)
    if _completes_square(before, after, variables):
        return join_phrases(["completing the square", *phrases[:2]])
    multiplies_out = len(_list_squared_sums(before)) > len(_list_squared_sums(after))
    if not phrases or multiplies_out:
        phrases.insert(0, "multiplying out" if multiplies_out else _name_algebra(before, after))
    return join_phrases(phrases[:3])


def name_derivative_rules(derivative: Term) -> str:
    """Return the rules of differentiation that the DERIVATIVE node `derivative` needs."""
    body, variable = derivative.args
    symbol = get_base_symbol(variable)
    phrases = []
    for node in walk_printed(tidy_term(body)):
        varying = [arg for arg in node.args if symbol in arg.free_symbols]
        if not varying:
            continue
        if node.op == Op.DET:
            phrases.append("the derivative of a determinant")
        elif node.op == Op.INVERSE:
            phrases.append("the derivative of an inverse")
        elif node.op == Op.TRACE:
            phrases.append("the derivative of a trace")
        elif node.op == Op.INTEGRAL:
            phrases.append("the Leibniz rule")
        elif is_quadratic_form(node) and varying[-1] in (node.args[0], node.args[-1]):
            phrases.append(f"the derivative of a {'quadratic' if varying[1:] else 'linear'} form")
        elif node.op == Op.PRODUCT or (node.op == Op.MUL and varying[1:]):
            phrases.append("the product rule")
        elif node.op == Op.DIV and varying[1:]:
            phrases.append("the quotient rule")
        elif node.op in (Op.CALL, Op.POW, Op.APPLY) and varying[0].op not in (Op.SYMBOL, Op.MEMBER, Op.ENTRY):
            phrases.append("the chain rule")
        elif node.op == Op.POW and varying[0] is node.args[0]:
            phrases.append("the power rule")
        elif node.function in _FUNCTION_NAMES:
            phrases.append(f"the derivative of the {_FUNCTION_NAMES[node.function]}")
    return join_phrases(list(dict.fromkeys(phrases))[:3] or ["differentiation"])
