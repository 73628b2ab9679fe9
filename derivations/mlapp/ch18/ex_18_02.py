from checker import Derivation

ex = Derivation("18.2", "Seasonal LG-SSM model in standard form")

ex.uncheckable(
    "The matrices are read off a figure of the textbook, which the page does not reproduce.",
    at=[1, 2, 3],
)
ex.caveat(
    "A and C may be wrong; the audit could not compare them with the figure. In the usual seasonal model the third "
    "row of A holds -1 for each past season, and C leaves out the slope."
)
