"""The surface syntax of complex values. The engine rewrites it to real and imaginary parts when it lowers a claim."""

from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms

IMAGINARY_UNIT: Term = make_term(Op.CONSTANT, (), "imaginary_unit")
COMPLEX_FACT = "complex"  # of a symbol, a family, a matrix or a function, which then has no other fact
LINEAR_FUNCTIONS = ("re", "im", "conjugate")  # they also take a matrix
COMPLEX_FUNCTIONS: tuple[str, ...] = (*LINEAR_FUNCTIONS, "arg")
PARTS_LABEL = "complex parts"  # of the AND of the real and the imaginary part of an equation


def has_complex_syntax(formula: Term) -> bool:
    return any(map(is_complex_syntax, walk_terms(formula)))


def is_complex_syntax(node: Term) -> bool:
    """Return whether `node` is the imaginary unit, a complex symbol, or a call of one of `COMPLEX_FUNCTIONS`."""
    if node.op == Op.SYMBOL:
        return COMPLEX_FACT in node.declaration.facts
    return node is IMAGINARY_UNIT or node.function in COMPLEX_FUNCTIONS
