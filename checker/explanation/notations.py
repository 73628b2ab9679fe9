"""Classifies and unfolds notations, and keeps the tables behind E and p out of an explanation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from checker.engine.tidying import count_printed_nodes, get_printed_args, split_product
from checker.ir.build import ONE, RESTRICTED_OPERANDS
from checker.ir.operators import Op
from checker.ir.printing import format_text
from checker.ir.terms import Term, make_term
from checker.ir.traversal import get_base_symbol, get_declared_terms, replace_args, substitute, walk_terms
from checker.language.notation import Definition, ModelNotation

_BRACKETS = r"\left(#1\right)"
_MOMENT_PREFIXES = (r"\mathbb{e}", r"\operatorname{var}", r"\operatorname{cov}")
_MAX_QUOTED_NODES = 30


@lru_cache(maxsize=4096)
def get_text(node: Term) -> str:
    """Return `node` as text. Two uses of a notation may be distinct terms, so explanations compare their text."""
    return format_text(node)


def _is_moment(node: Term) -> bool:
    """Return whether `node` is a notation for an expectation, a variance or a covariance."""
    return node.op == Op.NOTATION and node.notation.latex.lower().startswith(_MOMENT_PREFIXES)


def is_expectation(node: Term) -> bool:
    return _is_moment(node) and node.notation.latex.startswith(r"\mathbb{E}") and len(node.args) == 1


def is_random_variable(node: Term) -> bool:
    """Return whether `node` is a label for a member of an internal table of values, of a script or of notes."""
    if isinstance(node.payload, ModelNotation):
        return node.notation.latex == "#1"
    return node.expansion is not None and not node.args and node.expansion.op == Op.MEMBER


def is_transparent(node: Term) -> bool:
    """Return whether the notation `node` is read without a definition: brackets, a sum's condition, a variable."""
    return node.notation.latex == _BRACKETS or node.payload in RESTRICTED_OPERANDS.values() or is_random_variable(node)


def is_named(node: Term) -> bool:
    """Return whether `node` is a notation that has a definition."""
    return node.op == Op.NOTATION and not is_transparent(node)


@lru_cache(maxsize=1024)
def get_definition(node: Term) -> Term:
    """Return what the notation `node` stands for, in simpler notations if it has such a definition."""
    assert node.expansion is not None
    unfold = node.payload.unfold if isinstance(node.payload, ModelNotation) else None
    definition = unfold(*node.args) if unfold else None
    if definition is None and node.expansion.op == Op.PIECEWISE and len(node.expansion.args) == 2:
        return node.expansion.args[0]  # a density, without the condition of its support
    return node.expansion if definition is None else definition


def describe_definition(node: Term) -> tuple[str, tuple[Term, ...]]:
    """Return the name of the rule that unfolds the notation `node`, and the formulas that it uses."""
    latex, definition = node.notation.latex, get_definition(node)
    if isinstance(node.payload, Definition):
        return "the definition", (node.eq(definition),)
    if not isinstance(node.payload, ModelNotation):
        if r"\mid" in latex and definition.op == Op.DIV and definition.args[0].op in (Op.SYMBOL, Op.MEMBER, Op.APPLY):
            return "the definition of conditional probability", ()
        if r"\mid" in latex and not latex.startswith("F_"):
            return "the formula of the distribution", ()
        return "the definition", (node.eq(definition),) * (count_printed_nodes(definition) <= _MAX_QUOTED_NODES)
    models = tuple(model.statement for model in node.payload.models)
    for prefix, noun in (
        (r"\mathbb{E}", "the expectation"),
        (r"\operatorname{var}", "the variance"),
        (r"\operatorname{cov}", "the covariance"),
        (r"H\left", "the entropy"),
        (r"I\left", "the mutual information"),
    ):
        if latex.startswith(prefix):
            return f"the definition of {noun}", models if is_expectation(node) else ()
    if definition is node.expansion:
        return "the given distribution", models
    return "the product rule of probability" if r"\mid" in latex else "the sum rule of probability", ()


def rewrite_subterms(root: Term, rewrite: Callable[[Term], Term | None]) -> Term:
    """Return `root` with each outermost printed subterm replaced for which `rewrite` returns a term."""
    if (replacement := rewrite(root)) is not None:
        return replacement
    if root.op in (Op.MEMBER, Op.VARIABLES) or (root.op == Op.NOTATION and not _has_operands(root)):
        return root
    if root.op == Op.DERIVATIVE:
        return replace_args(root, (rewrite_subterms(root.args[0], rewrite), root.args[1]))
    return replace_args(root, (rewrite_subterms(arg, rewrite) for arg in root.args))


def _has_operands(node: Term) -> bool:
    """Return whether the arguments of the notation `node` are formulas, as opposed to labels or variables."""
    if isinstance(node.payload, ModelNotation):
        return node.notation.latex.startswith((r"\mathbb{E}", r"\operatorname"))
    return not isinstance(node.payload, Definition)


def remove_brackets(root: Term) -> Term:
    """Return `root` without explicit brackets, which the printer adds where they are needed."""
    return rewrite_subterms(
        root,
        lambda node: (
            remove_brackets(node.args[0]) if node.op == Op.NOTATION and node.notation.latex == _BRACKETS else None
        ),
    )


def walk_printed(*roots: Term) -> Iterator[Term]:
    """Yield each distinct subterm of `roots` that the printer shows."""
    seen, pending = set[Term](), list(reversed(roots))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += reversed(get_printed_args(node))


def is_probability(node: Term) -> bool:
    """Return whether `node` is a probability under a given distribution, such as p(x | y)."""
    return is_named(node) and describe_definition(node)[0].endswith(("of probability", "the given distribution"))


def substitute_values(root: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute `values` for symbols of `root`. A probability p(x) becomes p(x = value)."""

    def bind_variables(node: Term) -> Term | None:
        if not is_probability(node):
            return None
        return replace_args(node, (arg.eq(values[arg]) if arg in values else arg for arg in node.args))

    return substitute(rewrite_subterms(root, bind_variables), values)


def list_model_statements(*roots: Term) -> list[Term]:
    """Return the statement of each distribution that the printed notations of `roots` depend on."""
    notations = [node.payload for node in walk_printed(*roots) if isinstance(node.payload, ModelNotation)]
    return [model.statement for notation in notations for model in notation.models]


def has_only_numbers(*roots: Term) -> bool:
    return not any(node.op == Op.SYMBOL or is_named(node) for node in walk_printed(*roots))


def find_internal_symbols(terms: Sequence[Term]) -> frozenset[Term]:
    """Return the symbols of `terms` that occur only in the expansions of E, p and random variables."""
    visible, pending = set[Term](), list(terms)
    while pending:
        if (node := pending.pop()) not in visible:
            visible.add(node)
            pending += node.args
            if node.op == Op.SYMBOL:
                pending += get_declared_terms(node)
            elif isinstance(node.payload, ModelNotation):
                pending += (model.statement for model in node.payload.models)
            elif node.expansion is not None and not (_is_moment(node) or is_random_variable(node)):
                pending.append(node.expansion)
    free = {symbol for root in terms for symbol in root.free_symbols}
    sizes = {size for symbol in free - visible for size in get_declared_terms(symbol) if size.op == Op.SYMBOL}
    internal = (free | sizes) - visible
    counters = {node.args[1] for node in walk_terms(*terms) if node.op == Op.SUM and node.args[3] in internal}
    indices = {
        node for node in walk_terms(*terms) if node.op == Op.SYMBOL and internal.intersection(get_declared_terms(node))
    }
    return frozenset(internal | counters | indices)


def fold_expectations(root: Term, originals: Sequence[Term], internal: frozenset[Term]) -> Term:
    """Return `root` with each weighted sum over the outcomes of an expectation of `originals` written as E[...]."""
    notations = [(node, node.expansion) for node in walk_terms(*originals) if node.expansion is not None]
    expectations = {
        expansion.args[3]: (node, expansion.args[1])
        for node, expansion in notations
        if is_expectation(node) and expansion.op == Op.SUM and expansion.args[3] in internal
    }
    variables = {expansion.args[0]: node for node, expansion in notations if is_random_variable(node) and node.args}

    def fold_variable(node: Term) -> Term | None:
        if node.op != Op.MEMBER or node.args[0] not in variables:
            return None
        label = get_base_symbol(variables[node.args[0]].args[0])
        folded = replace_args(variables[node.args[0]], [label[node.args[2:]] if node.args[2:] else label])
        return folded if folded.expansion is node else None

    def fold_sum(node: Term) -> Term | None:
        if node.op != Op.SUM or node.args[3] not in expectations:
            return None
        expectation, outcome = expectations[node.args[3]]
        product = split_product(substitute(rewrite_subterms(node.args[0], fold_sum), {node.args[1]: outcome}))
        weights = [
            base
            for base, exponent in product.powers.items()
            if exponent is ONE and base.op == Op.MEMBER and base.args[0] in internal and base.args[0] not in variables
        ]
        if len(weights) != 1:
            return None
        del product.powers[weights[0]]
        return make_term(Op.NOTATION, (rewrite_subterms(product.to_term(), fold_variable),), expectation.payload)

    return rewrite_subterms(root, fold_sum) if expectations else root
