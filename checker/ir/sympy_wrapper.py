"""A term inside a SymPy expression, as in sympy.exp(term). SymPy sees an opaque function of its symbols."""

from typing import Any

import sympy

from checker.ir.operators import Op
from checker.ir.printing import format_latex
from checker.ir.terms import Term

# SymPy rebuilds and caches its nodes, so a wrapper looks up its term by name.
_wrapped_terms: dict[str, Term] = {}
_symbols: dict[Any, Term] = {}


def _get_argument_symbols(node: Term) -> list[Term]:
    return sorted(
        (s for s in node.free_symbols if not (s.declaration.axes or s.declaration.arity)), key=lambda s: s.stable_hash
    )


class TermWrapper(sympy.Expr):  # type: ignore[misc]  # SymPy is untyped
    """Its arguments are its name and its symbols, so SymPy knows what it depends on and may substitute."""

    is_commutative = True
    is_number = False

    def _eval_derivative(self, variable: Any) -> None:
        return None

    def _sympystr(self, printer: Any) -> str:
        return f"({_wrapped_terms[self.args[0].name]})"

    def _latex(self, printer: Any) -> str:
        return rf"\left({format_latex(_wrapped_terms[self.args[0].name])}\right)"


class MatrixTermWrapper(sympy.MatrixExpr):  # type: ignore[misc]
    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(_convert_size(size) for size in _wrapped_terms[self.args[0].name].shape or ())

    def __new__(cls, *args: Any) -> Any:
        return sympy.Basic.__new__(cls, *args)

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return sympy.matrices.expressions.matexpr.MatrixElement(self, i, j)

    _sympystr, _latex = TermWrapper._sympystr, TermWrapper._latex


def _convert_size(size: Term) -> Any:
    if size.op in (Op.ADD, Op.MUL):
        return (sympy.Add if size.op == Op.ADD else sympy.Mul)(*map(_convert_size, size.args))
    return wrap_term(size)


def register_symbol(wrapper: Any, symbol: Term) -> Term:
    """Record that the SymPy symbol `wrapper` was converted to `symbol`, so that `wrap_term` returns it."""
    _originals[symbol] = wrapper
    return symbol


_originals: dict[Term, Any] = {}


def wrap_term(node: Term) -> Any:
    if node.op == Op.NUMBER:
        return sympy.Rational(node.value.numerator, node.value.denominator)
    if node in _originals:
        return _originals[node]
    if node.op == Op.SYMBOL and not (node.declaration.axes or node.declaration.arity):
        wrapper = (
            sympy.Dummy(node.declaration.name, dummy_index=abs(node.stable_hash))
            if node.shape is None
            else sympy.MatrixSymbol(
                f"{node.declaration.name}\N{ZERO WIDTH SPACE}{node.stable_hash}", *map(_convert_size, node.shape)
            )
        )
        _symbols[wrapper] = node
        return wrapper
    name = f"{node.stable_hash}:{id(node)}"
    _wrapped_terms[name] = node
    return (TermWrapper if node.shape is None else MatrixTermWrapper)(
        sympy.core.symbol.Str(name), *map(wrap_term, _get_argument_symbols(node))
    )


def unwrap_symbol(wrapper: Any) -> Term | None:
    return _symbols.get(wrapper)


def unwrap_term(wrapper: Any) -> tuple[Term, dict[Term, Any]]:
    """Return the term inside `wrapper`, and the value that SymPy has substituted for each of its symbols."""
    node = _wrapped_terms[wrapper.args[0].name]
    return node, dict(zip(_get_argument_symbols(node), wrapper.args[1:], strict=True))
