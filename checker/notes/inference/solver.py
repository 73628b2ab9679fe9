"""The kinds and the sizes of the symbols of some formulas."""

from collections.abc import Sequence
from functools import partial

from checker.notes.binding.nodes import get_head, is_bold, is_call, is_identity
from checker.notes.binding.symbols import Origin, SymbolTable
from checker.notes.binding.usage import has_matrix_notation
from checker.notes.inference.kind_solver import KindSolver
from checker.notes.inference.kinds import SCALAR, Kind
from checker.notes.inference.priors import Costs, find_stated_kind, get_prior_costs
from checker.notes.inference.sizes import Shape, SizeSolver
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import Node, NodeKind, get_letter, is_capital, is_word

_ARRAY_OPS = frozenset(("transpose", "matrix", "kron", "norm", "interval", "tabulate", "pattern", "entry", "dot"))
_ARRAY_FUNCTIONS = ("trace", "det", "diag", "vec", "softmax")
_ARRAY_DISTRIBUTIONS = ("Dirichlet", "Multinomial", "Categorical", "Wishart", "InverseWishart", "MatrixNormal")
_SQUARE_PREDICATES = frozenset(
    (Predicate.SYMMETRIC, Predicate.ORTHOGONAL, Predicate.INVERTIBLE, Predicate.SQUARE, Predicate.POSITIVE_DEFINITE)
)


class KindError(Exception):
    """No kinds make the formulas well formed. `is_certain` is False if the search was cut off."""

    def __init__(self, is_certain: bool) -> None:
        super().__init__(is_certain)
        self.is_certain = is_certain


class ShapeSolution:
    def __init__(
        self,
        formulas: Sequence[Node],
        symbols: SymbolTable,
        *,
        prefers_scalars: bool = False,
        is_forced: bool = False,
    ) -> None:
        """Solve `formulas`, or raise `KindError`.

        With `prefers_scalars`, an undeclared capital is a scalar where it can be. With `is_forced`, each symbol gets
        its most likely kind whether that fits or not, so that `checker.ir` can name the mismatch.
        """
        self.symbols, self.prefers_scalars = symbols, prefers_scalars
        parts = list(dict.fromkeys(part for formula in formulas for part in formula.subtrees))
        self.has_matrices = (
            symbols.has_matrices or has_matrix_notation(parts) or any(map(_has_identity_covariance, parts))
        )
        self.kinds: dict[Node, Kind] = {}
        self.cost = 0.0  # how unlikely the kinds are
        self._costs: dict[Node, Costs] = {}
        self.has_arrays = any(map(self._suggests_arrays, parts))
        if self.has_arrays:
            solver = KindSolver(formulas, self.get_variable, self._get_costs)
            if (kinds := solver.get_likeliest_kinds() if is_forced else solver.solve_kinds()) is None:
                raise KindError(solver.is_exhaustive)
            self.kinds, self.cost = kinds, solver.cost
        self.sizes = self._solve_sizes(formulas, Origin.USAGE)
        if self.sizes.has_conflict:  # only a declared shape may make a formula ill formed
            self.sizes = self._solve_sizes(formulas, Origin.PROSE)

    def get_variable(self, atom: Node) -> Node:
        """Return what shares the kind of `atom`. A word such as `grad` or `mean` takes it from its argument."""
        return atom if atom.op == NodeKind.APPLY and is_word(atom.args[0]) else self.symbols.get_key(atom)

    def get_kind(self, atom: Node) -> Kind:
        return self.kinds.get(self.get_variable(atom), SCALAR)

    def _get_costs(self, atom: Node) -> Costs:
        if atom not in self._costs:
            is_scalar = self.prefers_scalars and self.is_guessed_matrix(atom)
            self._costs[atom] = (0, 3, 3, 3) if is_scalar else get_prior_costs(atom, self.symbols, self.has_matrices)
        return self._costs[atom]

    def is_guessed_matrix(self, atom: Node) -> bool:
        """Return whether `atom` is a plain capital that no declaration gives a kind."""
        stated = find_stated_kind(atom, self.symbols)
        is_plain = atom.op == NodeKind.NAME and is_capital(atom) and not is_bold(atom)
        return is_plain and (stated is None or stated[1] <= Origin.USAGE)

    def _suggests_arrays(self, part: Node) -> bool:
        if part.op in (NodeKind.NAME, NodeKind.APPLY):
            return self._get_costs(part)[SCALAR] > 0 or get_letter(part) in ("rank", "max", "min")
        return part.op in _ARRAY_OPS or is_call(part, *_ARRAY_FUNCTIONS) or part.text in _ARRAY_DISTRIBUTIONS

    def _solve_sizes(self, formulas: Sequence[Node], lowest_origin: Origin) -> SizeSolver:
        values = {each.subject: each.value for each in self.symbols.definitions if each.subject.op == NodeKind.NAME}
        solver = SizeSolver(self.kinds, self.get_variable, partial(self._get_stated_shape, lowest_origin), values)
        for formula in formulas if self.has_arrays else ():
            solver.infer_shape(formula)
        return solver

    def _get_stated_shape(self, lowest_origin: Origin, atom: Node) -> tuple[Shape, bool]:
        if get_head(atom).op != NodeKind.NAME:
            return None, False
        assumptions = self.symbols.get_assumptions(atom)
        trusted = {name: each for name, each in assumptions.items() if each.polarity and each.origin >= lowest_origin}
        shape, is_square = trusted.get(Predicate.SHAPE), not _SQUARE_PREDICATES.isdisjoint(trusted)
        if shape and shape.origin == Origin.USAGE and len(set(shape.arguments)) == 1:
            # A square shape can make a false step hold, so another formula's use is no evidence for it.
            return (shape.arguments[0], Node(NodeKind.SIZE, (), repr(self.get_variable(atom)))), is_square
        return shape and (shape.arguments[0], shape.arguments[1]), is_square


def _has_identity_covariance(part: Node) -> bool:
    return part.op in (NodeKind.LAW, NodeKind.DENSITY) and any(map(is_identity, part.args[-1].free_names))
