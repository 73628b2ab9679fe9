"""Eigenvalues, singular values and functions of matrices."""

from checker.ir.build import HALF
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.language.notation import notation
from checker.language.signatures import BinaryFunction, UnaryFunction, assign_function_names, define_operator

expm: UnaryFunction = define_operator(Op.MATRIX_EXP, None, 1)
logm: UnaryFunction = define_operator(Op.MATRIX_LOG, None, 1)
pinv: UnaryFunction = define_operator(Op.PSEUDO_INVERSE, None, 1)
cholesky: UnaryFunction = define_operator(Op.CHOLESKY, None, 1)
rank: UnaryFunction = define_operator(Op.RANK, None, 1)
eigenvalue: BinaryFunction = define_operator(Op.EIGENVALUE, None, 2)
singular_value: BinaryFunction = define_operator(Op.SINGULAR_VALUE, None, 2)
sqrtm: UnaryFunction = notation(r"\left(#1\right)^{1/2}", lambda a: a**HALF)
max_eigenvalue: UnaryFunction = notation(r"\lambda_{\max}\left(#1\right)", lambda a: eigenvalue(a, 1))
min_eigenvalue: UnaryFunction = notation(
    r"\lambda_{\min}\left(#1\right)", lambda a: eigenvalue(a, get_dimensions(a)[0])
)

assign_function_names(globals())
