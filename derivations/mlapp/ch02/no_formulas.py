from checker import Derivation

ex = Derivation("2.9", "Conditional independence")
ex.blank()
ex.caveat(
    "The prose calls both statements false for general distributions. The first, the contraction property, is true "
    "for every distribution. Only the second is false.",
    at=0,
)

Derivation("2.11", "Normalization constant for a 1D Gaussian").blank()
