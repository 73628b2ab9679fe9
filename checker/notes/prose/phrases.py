"""The predicates that a noun phrase or a list of adjectives states, each with its polarity."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checker.notes.prose.records import Predicate as P


class Description(NamedTuple):
    predicate: P
    polarity: bool = True
    is_implied: bool = False  # by a noun such as "variance", so that a stated sign overrides it


# Longer adjectives come first: each match is removed before the next pattern is tried.
_ADJECTIVES = {
    r"(skew|anti).?symmetric|negative.(semi.?)?definite|(strongly|quasi|log).?(convex|concave)|hermitian|unitary|"
    r"one.hot|stochastic(?= matri)|block.diagonal|tri.?diagonal|smooth|lipschitz|bounded|sparse|cent(e?red)|"
    r"standardi[sz]ed|normali[sz]ed|stationary|unbiased|optimal|nilpotent|even|odd|periodic|linear|prime": P.UNPARSED,
    r"positive.semi.?definite|non.?negative.definite|psd": P.POSITIVE_SEMIDEFINITE,
    r"positive.definite|spd": P.POSITIVE_DEFINITE,
    r"non.?negative": P.NONNEGATIVE,
    r"non.?positive": P.NONPOSITIVE,
    r"non.?zero": P.NONZERO,
    r"non.?singular|invertible": P.INVERTIBLE,
    r"non.?random|deterministic|constants?|fixed": P.CONSTANT,
    r"non.?decreasing|increasing": P.INCREASING,
    r"non.?increasing|decreasing": P.DECREASING,
    r"upper.triangular": P.UPPER_TRIANGULAR,
    r"lower.triangular": P.LOWER_TRIANGULAR,
    r"symmetric": P.SYMMETRIC,
    r"orthogonal|orthonormal": P.ORTHOGONAL,
    r"diagonal": P.DIAGONAL,
    r"square(?= (\w+ )*matri|$)": P.SQUARE,
    r"positive": P.POSITIVE,
    r"negative": P.NEGATIVE,
    r"real(.valued)?": P.REAL,
    r"complex(.valued)?": P.COMPLEX,
    r"binary|boolean": P.BINARY,
    r"random": P.RANDOM,
    r"convex": P.CONVEX,
    r"concave": P.CONCAVE,
}
_ADJECTIVE_PATTERNS = [
    (re.compile(rf"(?<![\w-])(?:(non-?|non |a(?=symm)))??(?:{pattern})(?![\w-])"), predicate)
    for pattern, predicate in _ADJECTIVES.items()
]
_NOUNS = {
    r"identity( matrix)?": (P.IDENTITY, P.MATRIX),
    r"matri(x|ces)|jacobians?|hessians?|linear operator|operators": (P.MATRIX,),
    r"vectors?": (P.VECTOR,),
    r"integers?|whole numbers?": (P.SCALAR, P.INTEGER),
    r"natural numbers?": (P.SCALAR, P.INTEGER, P.NONNEGATIVE),
    r"scalars?|(real|complex|positive|negative) numbers?|reals": (P.SCALAR,),
    r"(any|arbitrary) (number|value)s?": (P.SCALAR, P.REAL),
    r"(sigmoid|logistic)( activation)?( function)?": (P.SIGMOID, P.FUNCTION),
    r"density( function)?|pdf": (P.DENSITY,),
    r"functions?|map(ping)?s?|activations?|non-?linearit(y|ies)": (P.FUNCTION,),
    r"(sub)?sets?|events?": (P.SET,),
    r"imaginary unit": (P.COMPLEX,),
}
_IMPLYING_NOUNS = {
    r"(?<!cross-)(?<!cross )(covariance|precision|correlation|scale) (matri(x|ces)|structure)": (P.POSITIVE_DEFINITE,),
    r"variances?|standard deviations?|(rate|shape|scale|precision|concentration) parameters?|(learning|decay) rates?|"
    r"(?:^|(?<=the )|(?<=a ))(rate|shape|scale|precision)|freedom|temperature|step.?sizes?|bandwidth|length.?scale": (
        P.POSITIVE,
    ),
    r"(?:^|(?<=the ))(total )?number|(sample|batch) size": (P.INTEGER,),
    r"(?<!log )(?<!log-)probability": (P.UNIT,),
}
_NOUN_PATTERNS = [
    (re.compile(rf"(?<![\w-])(?:{pattern})$"), predicates, table is _IMPLYING_NOUNS)
    for table in (_NOUNS, _IMPLYING_NOUNS)
    for pattern, predicates in table.items()
]
# An adjective before any other noun describes that noun and not the value, as in "the positive class".
_VALUE_NOUN = re.compile(
    r"\b(numbers?|constants?|parameters?|variables?|values?|weights?|coefficients?|quantit(y|ies)|factors?|reals?|"
    r"hyperparameters?|noise|sequence|labels?|targets?|errors?|terms?|outcomes?|thresholds?)$"
)
_ARBITRARY_MATRIX = re.compile(r"\b(any|arbitrary|general) +(real +)?(square +)?matri(x|ces)$")
_NEGATION = re.compile(r"\b(not|never|neither|nor|no longer)\b|n't")
_CLAUSE_SEPARATOR = re.compile(r",|\b(?:and|but|yet|though|although|(?:that|which) (?:is|are))\b")
_FUNCTION_PREDICATES = frozenset((P.CONVEX, P.CONCAVE, P.INCREASING, P.DECREASING))


def iterate_descriptions(phrase: str) -> Iterator[Description]:
    """Yield what `phrase` states, as in "a symmetric but not invertible matrix"."""
    if re.search(r"\bor\b", phrase):
        if re.search(r"positive|negative", phrase) and "definite" not in phrase:
            yield Description(P.REAL)
        return
    for clause in _CLAUSE_SEPARATOR.split(phrase):
        yield from _iterate_clause_descriptions(clause.strip())


def _iterate_clause_descriptions(clause: str) -> Iterator[Description]:
    is_negated = bool(_NEGATION.search(clause))
    if re.search(r"\b(almost|nearly|approximately|roughly|usually|often|typically|mostly|more|less|too)\b", clause):
        return
    nouns = [(predicates, is_implied) for pattern, predicates, is_implied in _NOUN_PATTERNS if pattern.search(clause)]
    adjectives: list[Description] = []
    rest = clause
    for pattern, predicate in _ADJECTIVE_PATTERNS:
        if match := pattern.search(rest):
            adjectives.append(Description(predicate, predicate == P.UNPARSED or not (is_negated or match[1])))
            rest = f"{rest[: match.start()]}•{rest[match.end() :]}"
    if "possibly" in clause:
        adjectives = [Description(P.REAL)] * ("negative" in clause)
    is_set = any(P.SET in predicates for predicates, _ in nouns)
    if rest.endswith("•") or nouns and not is_set or _VALUE_NOUN.search(clause):
        yield from adjectives
    elif not is_set:
        yield from (each for each in adjectives if each.predicate == P.RANDOM)
    if _ARBITRARY_MATRIX.search(clause):
        yield Description(P.POSITIVE_DEFINITE, False)
    if is_negated and adjectives:
        nouns = [(predicates, False) for predicates, is_implied in nouns if not is_implied]
    has_kind = False
    for predicates, is_implied in nouns:
        if is_implied or not has_kind:
            has_kind = True
            yield from (Description(each, not is_negated or bool(adjectives), is_implied) for each in predicates)
    if (
        any(adjective.polarity and adjective.predicate in _FUNCTION_PREDICATES for adjective in adjectives)
        and not is_set
    ):
        yield Description(P.FUNCTION)
