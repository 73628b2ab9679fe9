"""The message for each code, and the comment that would let an unchecked step be checked."""

from collections.abc import Iterable

from checker.notes.checks.latex import LatexPrinter, UnprintableError
from checker.notes.codes import StepCode
from checker.notes.lowering.names import format_node
from checker.notes.syntax.tree import Node, NodeKind

MESSAGES = {
    StepCode.SIGN_ERROR: "a sign is wrong",
    StepCode.WRONG_FACTOR: "a constant factor is wrong",
    StepCode.WRONG_NUMBER: "a number is wrong",
    StepCode.WRONG_EXPONENT: "an exponent is wrong or missing",
    StepCode.WRONG_INDEX: "an index or a limit is wrong",
    StepCode.WRONG_SYMBOL: "one symbol stands for another",
    StepCode.WRONG_FUNCTION: "a function is wrong or missing",
    StepCode.WRONG_OPERATOR: "an operator is wrong",
    StepCode.WRONG_BRACKETS: "a term is on the wrong side of a bracket",
    StepCode.WRONG_ORDER: "two factors that do not commute are in the wrong order",
    StepCode.WRONG_TRANSPOSE: "a transpose is wrong or missing",
    StepCode.WRONG_RELATION: "the relation sign is wrong",
    StepCode.WRONG_CONDITIONING: "a probability has a wrong variable, or its conditioning is reversed",
    StepCode.EXTRA_TERM: "one side has a term or a factor that the other does not account for",
    StepCode.MISSING_TERM: "a term or a factor is missing",
    StepCode.UNUSED_INDEX: "the body of a sum or a product has another index in place of its own",
    StepCode.UNBOUND_INDEX: "an index that is summed over on the left side is free on the right side",
    StepCode.SHAPE_MISMATCH: "the shapes do not fit: {}",
    StepCode.ARITHMETIC_ERROR: "the two sides have different values",
    StepCode.COUNTEREXAMPLE: "it fails at a point, and no single edit repairs it",
    StepCode.DEFINITION: "it defines a name",
    StepCode.CONDITION: "it states a range, a condition or a hypothesis",
    StepCode.EQUATION: "it is an equation to be solved",
    StepCode.STATED_FACT: "the document assumes or cites it, and does not derive it",
    StepCode.DECLARED_PREMISE: "a comment declares it a premise",
    StepCode.UNRELATED_SYMBOLS: "only one side has {}, and no earlier equation relates that to the other side",
    StepCode.UNKNOWN_FUNCTION: "no earlier equation gives a formula for {}",
    StepCode.MISSING_PREMISE: "it does not hold for all values of {}, and may rest on a fact that no formula states",
    StepCode.UNSTATED_ASSUMPTION: "it holds only under an assumption that the document does not state: {}",
    StepCode.UNCERTAIN_READING: "it fails under a reading that may not be the author's: {}",
    StepCode.UNCONFIRMED_PROOF: "it follows from {} of its proof, which is not confirmed",
    StepCode.UNKNOWN_SHAPES: "the shapes do not fit: {}",
    StepCode.UNCLEAR_PROPORTIONALITY: "it is not clear which symbols vary; write the first side as a function of them",
    StepCode.VACUOUS_READING: "as read, it also holds with one side changed, so a dependence is probably not stated",
    StepCode.INHERITED_ERROR: "it rests on {}, which is reported",
    StepCode.NOT_EVALUATED: "it could not be evaluated: {}",
    StepCode.INTERNAL_ERROR: "a bug in derivation-checker, which we would like to hear of: {}",
    StepCode.SKIPPED: "a comment asks to skip it",
}
MARK_AS_CLAIM = "check: claim"
_MAX_LISTED_NAMES = 4


def format_message(code: StepCode, detail: str = "") -> str:
    return MESSAGES[code].format(detail)


def format_names(nodes: Iterable[Node]) -> str:
    names = sorted({format_node(node) for node in nodes})
    return ", ".join(f"`{name}`" for name in names[:_MAX_LISTED_NAMES]) + ", ..." * (len(names) > _MAX_LISTED_NAMES)


def format_latex(node: Node) -> str:
    """Return `node` as LaTeX for a comment. A node that the printer does not know is in plain spelling."""
    printer = LatexPrinter(lambda _: None)
    try:
        if node.op == NodeKind.APPLY:
            return f"{printer.format_node(node.args[0])}({', '.join(map(printer.format_node, node.args[1:]))})"
        return printer.format_node(node)
    except UnprintableError:
        return format_node(node)


def suggest_definition(atom: Node) -> str:
    return f"check: given {format_latex(atom)} = ..."
