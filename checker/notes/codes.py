"""The stable names in a `StepRecord`: severities, diagnoses, reasons that a step is unchecked, and caveats."""

from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"  # the step is refuted
    WARNING = "warning"  # the step is undecided, fails as written, and is probably wrong


class StepCode(StrEnum):
    """A side that cannot be read has a `syntax.errors.ErrorCode` instead. A confirmed step has no code."""

    # Diagnoses, for a step with a severity
    SIGN_ERROR = "sign-error"
    WRONG_FACTOR = "wrong-factor"
    WRONG_NUMBER = "wrong-number"
    WRONG_EXPONENT = "wrong-exponent"
    WRONG_INDEX = "wrong-index"
    WRONG_SYMBOL = "wrong-symbol"
    WRONG_FUNCTION = "wrong-function"
    WRONG_OPERATOR = "wrong-operator"
    WRONG_BRACKETS = "wrong-brackets"
    WRONG_ORDER = "wrong-order"
    WRONG_TRANSPOSE = "wrong-transpose"
    WRONG_RELATION = "wrong-relation"
    WRONG_CONDITIONING = "wrong-conditioning"
    EXTRA_TERM = "extra-term"
    MISSING_TERM = "missing-term"
    UNUSED_INDEX = "unused-index"
    UNBOUND_INDEX = "unbound-index"
    SHAPE_MISMATCH = "shape-mismatch"
    ARITHMETIC_ERROR = "arithmetic-error"
    COUNTEREXAMPLE = "counterexample"

    # Premises
    DEFINITION = "definition"
    CONDITION = "condition"
    EQUATION = "equation"
    STATED_FACT = "stated-fact"
    DECLARED_PREMISE = "declared-premise"

    # Undecided steps with no severity
    UNRELATED_SYMBOLS = "unrelated-symbols"
    UNKNOWN_FUNCTION = "unknown-function"
    MISSING_PREMISE = "missing-premise"
    UNSTATED_ASSUMPTION = "unstated-assumption"
    UNCERTAIN_READING = "uncertain-reading"
    UNCONFIRMED_PROOF = "unconfirmed-proof"
    UNKNOWN_SHAPES = "unknown-shapes"
    UNCLEAR_PROPORTIONALITY = "unclear-proportionality"
    VACUOUS_READING = "vacuous-reading"
    INHERITED_ERROR = "inherited-error"
    NOT_EVALUATED = "not-evaluated"
    INTERNAL_ERROR = "internal-error"

    # Unread steps
    SKIPPED = "skipped"


class CaveatKind(StrEnum):
    """What a confirmation rests on that the document does not state."""

    ROUNDING = "rounding"
    ASSUMED_SIGN = "assumed-sign"
    ASSUMED_SHAPE = "assumed-shape"
