"""The usual meanings of the names of functions and distributions."""

from checker.ir.functions import FUNCTIONS
from checker.notes.syntax.commands import invert_table, split_words
from checker.notes.syntax.tree import Node, NodeKind, get_letter

# These also take an argument without brackets.
ELEMENTARY_FUNCTIONS = invert_table({
    "trace": "tr Tr trace Trace", "det": "det Det", "sigmoid": "sigm sigmoid logistic expit", "diag": "diag Diag",
    **{name: name for name in split_words("vec logit cot sec csc coth sech csch")},
}) | invert_table({name: spec.spellings for name, spec in FUNCTIONS.items()})  # fmt: skip
RECIPROCAL_FUNCTIONS = {"sec": "cos", "csc": "sin", "sech": "cosh", "csch": "sinh"}
QUOTIENT_FUNCTIONS = {"cot": ("cos", "sin"), "coth": ("cosh", "sinh")}
# These take an argument without brackets too, but the parser gives them no meaning.
PREFIX_WORDS = frozenset(
    split_words("dim ker rank deg Re Im arg lg span supp dom conv vol Vol card softmax ReLU relu adj div curl ess")
)
# By letter and argument count. A document's own definition of the letter takes precedence.
SPECIAL_FUNCTIONS = {
    ("\\Gamma", 1): "gamma", ("B", 2): "beta", ("\\psi", 1): "digamma", ("\\Psi", 1): "digamma",
    ("\\Phi", 1): "normal_cdf", ("\\gamma", 2): "lowergamma", ("\\Gamma", 2): "uppergamma",
}  # fmt: skip
MOMENTS = {
    "E": NodeKind.EXPECT,
    **dict.fromkeys(("Var", "var", "V"), NodeKind.VARIANCE),
    **dict.fromkeys(("Cov", "cov"), NodeKind.COVARIANCE),
}
PROBABILITIES = {"p": "p", "P": "p", "Pr": "p", "Prob": "p", "q": "q"}
EXTREMA = invert_table({
    "max": "max Max maximize maximise", "min": "min Min minimize minimise", "sup": "sup", "inf": "inf",
    "argmax": "argmax", "argmin": "argmin",
})  # fmt: skip
LIMITS = frozenset(("lim", "limsup", "liminf", "plim"))
DISTRIBUTIONS = invert_table({
    "Normal": "N Normal Norm Gauss", "MatrixNormal": "MN", "Gamma": "Gam Ga Gamma G", "Beta": "Bet Beta Be",
    "Binomial": "Bin Binom Binomial", "Bernoulli": "Bern Ber Bernoulli", "Poisson": "Poiss Poi Pois Poisson",
    "Exponential": "Exp Expon Exponential", "Uniform": "U Unif Uniform", "Dirichlet": "Dir Dirichlet",
    "Multinomial": "Mult Mu Multinomial", "Categorical": "Cat Categorical", "Wishart": "W Wi Wishart",
    "InverseWishart": "IW", "InverseGamma": "IG InvGam", "Laplace": "Lap Laplace", "Cauchy": "Cauchy",
    "BetaBinomial": "BetBin", "StudentT": "St t T", "Pareto": "Pareto", "LogNormal": "LN LogNormal",
    "Geometric": "Geom Geo Geometric", "ChiSquared": "ChiSquared", "NegativeBinomial": "NB NegBin NegativeBinomial",
})  # fmt: skip
FUNCTION_LETTERS = split_words("f g h F G J L O o \\ell \\sigma \\phi \\varphi \\Phi \\psi \\delta \\Gamma")


def is_function_word(word: str) -> bool:
    return any(word in table for table in (ELEMENTARY_FUNCTIONS, PREFIX_WORDS, MOMENTS, EXTREMA, LIMITS))


def get_distribution(head: Node, separators: str) -> str | None:
    """Return the distribution that the function name `head` denotes. A plain letter does so only in N(x | m, S)."""
    is_styled = head.text.startswith(("\\mathcal", "\\mathrm"))
    if not is_styled and not (head.text == "N" and separators[-1:] == ","):
        return None
    # With one argument, these are layers, operators or sets.
    is_other_function = head.text in ("\\mathrm{LN}", "\\mathrm{Norm}") or head.text.startswith("\\mathcal")
    return None if is_other_function and not separators else DISTRIBUTIONS.get(get_letter(head))
