"""The operations of the formula tree. Each comment gives the arguments, and in brackets the payload's accessor.

Indices and entries count from 1. The two halves of the engine see only the core operations. The statement of a lowered
claim is one comparison, `FACT`, `APPROX` or `OPTIMUM`, or an `OR` of conditions.
"""

from enum import StrEnum, auto


class Op(StrEnum):
    # Leaves
    NUMBER = auto()  # [value]
    INEXACT = auto()  # [value]: a float, known only to `decimals.get_relative_radius`
    CONSTANT = auto()  # [label: pi, e, euler_gamma, catalan, oo, true or false; before lowering, imaginary_unit]
    SYMBOL = auto()  # [declaration]

    # Scalars
    MEMBER = auto()  # (family, *indices)
    APPLY = auto()  # (function, *arguments)
    ADD = auto()  # (*terms)
    MUL = auto()  # (*factors): once lowered, only the last factor may be a matrix
    POW = auto()  # (base, exponent): a fractional power needs base >= 0; 0**0 = 1; the base may be a square matrix
    CALL = auto()  # (*arguments) [function]: before lowering, it may act on each entry of a matrix
    INDICATOR = auto()  # (condition)
    PIECEWISE = auto()  # (value, condition, value, condition, ...): undefined where no condition holds

    # Binders over (body, index, low, high). The range is empty if high < low.
    SUM = auto()
    PRODUCT = auto()
    LARGEST = auto()
    SMALLEST = auto()
    FORALL = auto()

    # Calculus
    INTEGRAL = auto()  # (body, variable, low, high): signed; over a vector variable, it covers the whole space
    LIMIT = auto()  # (body, variable, point) [label: +, - or +-]
    # (body, variable): by a symbol, a member or an entry of either. The variable stays free, and its entries vary
    # independently, whatever its facts and the premises say. Column by column is the Jacobian
    # d body_i / d variable_j; row by column is its transpose.
    DERIVATIVE = auto()
    AT = auto()  # (body, symbol, value): the body with the symbol bound to the value, after its derivatives are taken
    RULE = auto()  # (body, *variables): the value of a family or a function, in AT, OPTIMUM and `substitute`
    EXPECT = auto()  # (body, variable, law)
    # (*parameters) [label]. normal: the mean and covariance of a vector. dirichlet: a column of concentrations, and
    # the variable is a family. wishart: the scale and the degrees of freedom. independent: see `samples.py`.
    LAW = auto()

    # Matrices
    MATMUL = auto()  # (*matrices): it is 1 by 1 only directly under TRACE
    TRANSPOSE = auto()
    INVERSE = auto()
    TRACE = auto()
    DET = auto()
    VEC = auto()
    DIAG = auto()  # (column): a diagonal matrix
    DIAGONAL = auto()  # (matrix): a column
    ENTRY = auto()  # (matrix, row, column)
    SLICE = auto()  # (matrix, first row, row count, first column, column count)
    IDENTITY = auto()  # (size)
    ZEROS = auto()  # (row count, column count)
    ONES = auto()  # (row count, column count)
    TABULATE = auto()  # (body, i, j, row count, column count)
    BLOCK = auto()  # (*blocks, row by row) [block_width]: a scalar is a 1-by-1 block
    KRON = auto()
    HADAMARD = auto()

    # Spectra and functions of matrices
    MATRIX_EXP = auto()
    MATRIX_LOG = auto()  # the principal logarithm: no eigenvalue is zero or negative
    PSEUDO_INVERSE = auto()  # of Moore and Penrose
    CHOLESKY = auto()  # the lower factor of a positive definite matrix
    EIGENVALUE = auto()  # (matrix, k): the k-th largest; all eigenvalues must be real
    SINGULAR_VALUE = auto()  # (matrix, k): the k-th largest; 0 if k exceeds the row count or the column count
    NUCLEAR_NORM = auto()
    RANK = auto()

    # Conditions. Once lowered, the four inequalities compare scalars only.
    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    FACT = auto()  # (matrix) [label: a name in MATRIX_FACTS]
    APPROX = auto()  # (value, number, tolerance): |value - number| <= tolerance
    # (objective, variable, value, variable, value, ...) [label: max or min]: no point that the declarations and the
    # premises allow is better than the values, which lie in that region or on its boundary. A variable is a symbol,
    # a member, an entry, or a whole family with a RULE as its value.
    OPTIMUM = auto()

    # Surface operations, which the engine removes before it evaluates or proves a claim
    NEG = auto()
    DIV = auto()
    ROUNDED = auto()  # [label: the printed digits]
    BAR = auto()  # (a, b), as in p(a | b)
    NOTATION = auto()  # (*parts) [notation]
    ERRATUM = auto()  # (printed, correct) [erratum]
    VARIABLES = auto()  # (*symbols)
    PROPORTIONAL = auto()  # (a, b, variables): equal up to a factor that is free of the variables
    OFFSET = auto()  # (a, b, variables): equal up to an added term that is free of the variables
    SAME_OPTIMUM = auto()  # (a, b, variables) [senses]
    IFF = auto()
    IMPLIES = auto()
    WITNESS = auto()  # (condition, assignment) [label: exists, if the values must meet their declarations and premises]
    ASSIGNMENT = auto()  # (variable, value, ...)
    ANTIDERIVATIVE = auto()  # (body, variable): an integral without limits. The variable stays free
    ORDER = auto()  # (bound, variable, point) [label: O or o]: a remainder. The variable stays free
    DIRAC = auto()  # (argument, order of its derivative)
    UNREAD = auto()  # [label: the reason that a SymPy expression could not be converted]


SPECTRAL_SCALARS = frozenset({Op.EIGENVALUE, Op.SINGULAR_VALUE, Op.NUCLEAR_NORM, Op.RANK})
SPECTRAL_OPS = SPECTRAL_SCALARS | {Op.MATRIX_EXP, Op.MATRIX_LOG, Op.PSEUDO_INVERSE, Op.CHOLESKY}

# The arguments of a binder are (body, variable, ...). The variable is bound in the body alone.
BINDERS = frozenset({Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL, Op.INTEGRAL, Op.LIMIT, Op.EXPECT, Op.AT})
