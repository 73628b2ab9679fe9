"""What the prose can state: predicates of symbols, roles of formulas, and hints on steps."""

from enum import StrEnum, auto


class Predicate(StrEnum):
    # Kinds
    SCALAR = auto()
    VECTOR = auto()
    MATRIX = auto()
    FUNCTION = auto()
    SET = auto()
    SHAPE = auto()  # with the row count and the column count as arguments

    # Values
    REAL = auto()  # of either sign, so that no convention makes it positive
    COMPLEX = auto()
    POSITIVE = auto()
    NONNEGATIVE = auto()
    NEGATIVE = auto()
    NONPOSITIVE = auto()
    NONZERO = auto()
    INTEGER = auto()
    UNIT = auto()  # strictly between 0 and 1
    BINARY = auto()  # 0 or 1
    ENUMERATED = auto()  # one of the values that are its arguments

    # Matrices
    SYMMETRIC = auto()
    POSITIVE_DEFINITE = auto()
    POSITIVE_SEMIDEFINITE = auto()
    ORTHOGONAL = auto()
    ORTHONORMAL = auto()  # of its columns
    DIAGONAL = auto()
    INVERTIBLE = auto()
    SQUARE = auto()
    UPPER_TRIANGULAR = auto()
    LOWER_TRIANGULAR = auto()
    IDENTITY = auto()

    # Randomness
    RANDOM = auto()
    CONSTANT = auto()
    DISTRIBUTED = auto()  # with a LAW node, and optionally the distribution's label, as arguments
    INDEPENDENT = auto()  # with the other variable and then the conditions as arguments; of a family, with itself

    # Functions
    CONVEX = auto()
    CONCAVE = auto()
    INCREASING = auto()
    DECREASING = auto()
    SIGMOID = auto()
    DENSITY = auto()
    DEPENDENT = auto()  # on the variables that are its arguments

    UNPARSED = auto()  # the prose says something of it that has no predicate, as in "y is one-hot"

    # Indices
    INDEX = auto()  # with its first and last value as arguments, if they are known


class Role(StrEnum):
    GIVEN = auto()  # a definition, an assumption, or a fact from elsewhere
    CLAIM = auto()  # what a theorem or an exercise asserts: the statement that is being proved
    DERIVED = auto()
    CONDITION = auto()  # the range or the case that the chain beside it is about


class Hint(StrEnum):
    """What the text around a step says of it. The values are stable: reports show them."""

    # Comments and markup
    SKIPPED = "skipped"  # `check: skip` or `check: off`
    MARKED_CLAIM = "marked-claim"  # `check: claim`
    MARKED_PREMISE = "marked-premise"  # `check: premise`
    MARKED_DEFINITION = "marked-definition"  # the chain opens with `:=`
    LABELLED = "labelled"  # as in `H_0: a = b`
    ANNOTATED_ROW = "annotated-row"  # its row has a remark or a cancellation, or the next sentences say what vanishes

    # Structure
    IN_PROOF = "in-proof"  # in a theorem or an exercise, or in its proof or solution
    RESTATES_GOAL = "restates-goal"  # in a proof, it has the sides of the statement that is being proved
    MULTIPLE_CASES = "multiple-cases"  # its theorem gives the same left side another value
    INLINE = "inline"  # a derivation in `$...$`

    # The sentence of the display
    SAID_WRONG = "said-wrong"
    SAID_DEFINITION = "said-definition"  # "define", "let", "denote", "is called"
    SAID_UNIVERSAL = "said-universal"  # "for any", "for all", "identity"
    SAID_EXISTENTIAL = "said-existential"  # "for some xi", "there exists"
    SAID_ALGEBRA = "said-algebra"  # "expanding", "collecting": it holds whatever the values
    ASIDE = "aside"  # "where ...", after another display
    SAID_DERIVED = "said-derived"  # "thus", "gives"
    SAID_CITED = "said-cited"  # "recall", "by the theorem", a link or a citation
    CONSTANTS_DROPPED = "constants-dropped"
    RESCALED = "rescaled"
    APPROXIMATE = "approximate"
    SET_TO_ZERO = "set-to-zero"  # "setting the derivative to zero", "first-order condition"
    SOLVING = "solving"  # "solve", "satisfies", "must", "if"
    SPECIAL_CASE = "special-case"  # "for large n", "in the case", "at the optimum"
    VARIANT = "variant"  # "instead", "similarly"
    REASON_BEFORE = "reason-before"  # "because", "since", "using the fact", in the words before the display
    REASON_AFTER = "reason-after"  # the same, in the sentence after it

    # What the text says of the step's symbols, and the lowering cannot state
    UNSTATED_INDEPENDENCE = "unstated-independence"  # independence, a Markov property, uncorrelated or iid variables
    UNSTATED_STRUCTURE = "unstated-structure"  # eigenvectors, projections, unit vectors, commuting matrices
    UNSTATED_VALUES = "unstated-values"  # one-hot labels, spins, modular arithmetic
    UNSTATED_CONSTRAINT = "unstated-constraint"  # a comment's relation that is not among the facts
    UNPARSED_PROSE = "unparsed-prose"  # the section has other sentences, which may constrain the symbols
