"""Symbolic proof. Each subpackage imports only earlier ones: core, signs, normal, matrices, calculus, inequalities,
optimum. A call to a later one goes through `Context.rules`, which `prover.py` fills.
"""

from checker.symbolic.prover import prove, prove_with_sympy

__all__ = ["prove", "prove_with_sympy"]
