"""Proves or refutes the formulas of machine-learning texts.

The imports are lazy, so that the command and the pytest plugin start without loading the engine.
"""

# fmt: off
# isort: off
lazy from checker.api.batch import verify_many
lazy from checker.api.closed_form import compute_closed_form
lazy from checker.api.derivation import Derivation
lazy from checker.api.verification import verify
lazy from checker.ir.complex_values import IMAGINARY_UNIT as I  # noqa: F401  # `import *` must not rebind a script's I
lazy from checker.ir.errors import ClaimError
lazy from checker.ir.results import Result, Verdict
lazy from checker.ir.terms import Term, term
lazy from checker.language.calculus import (
    acos, acosh, antiderivative, asin, asinh, atanh, besseli, besselj, besselk, bessely, betainc, big_o, cot, csc,
    dirac, erfc, erfinv, harmonic, heaviside, hyp1f1, hyp2f1, lambert_w, little_o, loggamma, lowergamma,
    normal_quantile, polylog, sec, sech, sinc, uppergamma, zeta,
)
lazy from checker.language.distributions import (
    Bernoulli, Beta, BetaBinomial, Binomial, Cauchy, ChiSquared, Dirichlet, Exponential, Gamma, Geometric, InverseGamma,
    InverseWishart, Laplace, LogNormal, Multinomial, Normal, Pareto, Poisson, StudentT, Uniform, Wishart, multibeta,
    multigamma,
)
lazy from checker.language.joint import Joint, outcome
lazy from checker.language.measures import KL, Outcomes, entropy, under
lazy from checker.language.notation import as_printed, corrected, erratum, let, notation
lazy from checker.language.operators import (
    And, Eq, Implies, Max, Min, Ne, Not, Or, at, atan, beta, binomial, block, cases, ceiling, column, cos, cosh, d,
    delta, det, diag, digamma, e, each, entries, erf, exp, factorial, floor, frac, gamma, group, hadamard, half,
    identity, indicator, integral, is_definite, is_invertible, is_semidefinite, kron, limit, log, norm, norm_1,
    norm_squared, normal_cdf, normal_pdf, ones, oo, pi, polygamma, positive_part, sigmoid, sign, sin, sinh, sqrt, stack,
    tan, tanh, total, tr, vec, zeros,
)
lazy from checker.language.operators import conjugate, imag_part, phase, real_part
lazy from checker.language.symbols import complex_number, complex_numbers
lazy from checker.language.spectra import (
    cholesky, eigenvalue, expm, logm, max_eigenvalue, min_eigenvalue, pinv, rank, singular_value, sqrtm,
)
lazy from checker.language.statements import at_least, at_most, plus_constant, propto
lazy from checker.language.symbols import (
    bit, bits, count, counts, definite, density, diagonal, function, index, integer, invertible, labels, matrix,
    nonnegative, nonnegatives, nonzero, one_hot, orthogonal, positive, positives, real, reals, semidefinite, simplex,
    size, symmetric, unit, units, vector,
)

__all__ = [
    "compute_closed_form",
    "complex_number", "complex_numbers", "conjugate", "imag_part", "phase", "real_part",
    "cholesky", "eigenvalue", "expm", "logm", "max_eigenvalue", "min_eigenvalue", "pinv", "rank",
    "singular_value", "sqrtm",
    "acos", "acosh", "antiderivative", "asin", "asinh", "atanh", "besseli", "besselj", "besselk", "bessely", "betainc",
    "big_o", "cot", "csc", "dirac", "erfc", "erfinv", "harmonic", "heaviside", "hyp1f1", "hyp2f1", "lambert_w",
    "little_o", "loggamma", "lowergamma", "normal_quantile", "polylog", "sec", "sech", "sinc", "uppergamma", "zeta",
    "And", "Bernoulli", "Beta", "BetaBinomial", "Binomial", "Cauchy", "ChiSquared", "ClaimError", "Derivation",
    "Dirichlet", "Eq", "Exponential", "Gamma", "Geometric", "Implies", "InverseGamma", "InverseWishart", "Joint", "KL",
    "Laplace", "LogNormal", "Max", "Min", "Multinomial", "Ne", "Normal", "Not", "Or", "Outcomes", "Pareto", "Poisson",
    "Result", "StudentT", "Term", "Uniform", "Verdict", "Wishart", "as_printed", "at", "at_least", "at_most", "atan",
    "beta", "binomial", "bit", "bits", "block", "cases", "ceiling", "column", "corrected", "cos", "cosh", "count",
    "counts", "d", "definite", "delta", "density", "det", "diag", "diagonal", "digamma", "e", "each", "entries",
    "entropy", "erf", "erratum", "exp", "factorial", "floor", "frac", "function", "gamma", "group", "hadamard", "half",
    "identity", "index", "indicator", "integer", "integral", "invertible", "is_definite", "is_invertible",
    "is_semidefinite", "kron", "labels", "let", "limit", "log", "matrix", "multibeta", "multigamma", "nonnegative",
    "nonnegatives", "nonzero", "norm", "norm_1", "norm_squared", "normal_cdf", "normal_pdf", "notation", "one_hot",
    "ones", "oo", "orthogonal", "outcome", "pi", "plus_constant", "polygamma", "positive", "positive_part", "positives",
    "propto", "real", "reals", "semidefinite", "sigmoid", "sign", "simplex", "sin", "sinh", "size", "sqrt", "stack",
    "symmetric", "tan", "tanh", "term", "total", "tr", "under", "unit", "units", "vec", "vector", "verify",
    "verify_many", "zeros",
]
