"""A relation between two syntax trees as a statement for the engine."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from checker.ir import printing
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.results import Formula
from checker.ir.terms import Term, make_term
from checker.ir.traversal import collect_symbols, get_base_symbol
from checker.notes.binding.distributions import find_signature, make_density
from checker.notes.binding.nodes import is_bold, is_call, is_relation, is_remainder
from checker.notes.binding.symbols import Origin, SymbolTable
from checker.notes.inference.solver import KindError, ShapeSolution
from checker.notes.lowering import calculus, remainders
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.definitions import DefinitionUnfolder
from checker.notes.lowering.domains import record_unsupported_signs
from checker.notes.lowering.events import expand_events
from checker.notes.lowering.expectations import ExpectationExpander
from checker.notes.lowering.names import format_node
from checker.notes.lowering.notation import NotationExpander
from checker.notes.lowering.premises import extend_symbols, select_premises
from checker.notes.lowering.records import GuessCode, Interpretation, LoweredRelation, LoweringCode, LoweringError
from checker.notes.lowering.terms import COMPARISONS, TermBuilder
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import NONE, Node, NodeKind, make_fresh_name, make_name, make_relation

_UP_TO = {"\\propto": Op.PROPORTIONAL, "offset": Op.OFFSET}
_OPTIMIZERS = {"argmax": "max", "argmin": "min"}
_UNRELIABLE_OPS = frozenset(
    ("opaque", "prime", "operation", "pattern", "compose", "interval", "cases", "extremum", "tabulate")
)
_REMARKED_GUESSES = frozenset(
    (
        GuessCode.FINITE_MODEL,
        GuessCode.STANDARD_NOTATION,
        GuessCode.OMITTED_MODEL,
        GuessCode.PARTIAL_DERIVATIVE,
        GuessCode.ASSUMED_RANDOM,
        GuessCode.ASSUMED_SIZE,
    )
)
_DEFAULT = Interpretation()


def lower_relation(
    left: Node,
    sign: str,
    right: Node,
    symbols: SymbolTable,
    interpretation: Interpretation = _DEFAULT,
    premises: Sequence[Node] = (),
    variables: Sequence[Node] = (),
) -> LoweredRelation:
    """Lower `left sign right` with those of `premises` that bear on it, or raise `LoweringError`.

    `sign` is a comparison, or `\\propto` or `offset` for equality up to a factor or a term free of `variables`.
    """
    context = LoweringContext(extend_symbols(symbols, (left, right), premises), interpretation)
    try:
        return _RelationLowering(context, (left, right), sign, variables).lower_with_premises(premises)
    except (ClaimError, UnsupportedError) as error:
        raise LoweringError(LoweringCode.UNSUPPORTED_NOTATION, str(error)) from None


class _RelationLowering:
    builder: TermBuilder
    point: Node | None = None  # at which two distributions are compared

    def __init__(self, context: LoweringContext, sides: Sequence[Node], sign: str, variables: Sequence[Node]) -> None:
        self.context, self.sides, self.sign = context, sides, sign
        subscripts = {name for variable in variables for name in variable.free_names if name != variable}
        self.variables = [variable for variable in variables if variable not in subscripts]
        self.omits_argument = calculus.omits_argument(sides)
        sides = [calculus.apply_functions(side) for side in sides] if self.omits_argument else sides
        self.notation = NotationExpander(context, sides)
        self.unfolder = DefinitionUnfolder(context, self.notation.expand_notation)
        if all(side.op == NodeKind.LAW and find_signature(side) for side in sides):  # equal if their densities are
            self.point = make_fresh_name(make_name("x"), *sides)
        sides = [self.notation.expand_notation(side) for side in sides]
        self.expectations = ExpectationExpander(context, self.unfolder, sides)
        self.differentials = calculus.DifferentialExpander(context, self.unfolder, sides)
        self.antiderivative_variable = calculus.find_antiderivative_variable(*sides) if sign == "=" else None
        parts = (part for side in sides for part in side.subtrees)
        self.limit_variables = [remainders.find_limit(part).variable for part in parts if is_remainder(part)]
        expanded = [self._expand_operators(side) for side in self.sides]
        varied = dict.fromkeys(filter(None, (self.antiderivative_variable, *self.limit_variables)))
        expanded += [Node(NodeKind.BETWEEN, (side, each, NONE, NONE)) for side in expanded for each in varied]
        self.unfolder.select_definitions(expanded)

    def _expand_operators(self, node: Node) -> Node:
        if self.point is not None and node.op == NodeKind.LAW:
            node = make_density(self.point, node)
        node = calculus.apply_functions(node) if self.omits_argument else node
        node = expand_events(self.context, node, self.sign in ("<", ">", "\\neq"))
        expanded = self.expectations.expand_expectations(self.notation.expand_notation(node))
        return self.differentials.expand_differentials(expanded)

    def _expand_formula(self, node: Node) -> Node:
        expanded = self._expand_operators(node)
        unfolded = self.unfolder.unfold_definitions(expanded)
        return expanded if unfolded == expanded else self.expectations.expand_expectations(unfolded)

    def lower_with_premises(self, premises: Sequence[Node]) -> LoweredRelation:
        context, sides = self.context, [self._expand_formula(side) for side in self.sides]
        relation = make_relation("=" if self.sign in _UP_TO else self.sign, *sides)
        context.may_depend_on_signs = relation.text != "=" or any(map(_depends_on_signs, relation.subtrees))
        if sides != list(self.sides):
            context.symbols = extend_symbols(context.symbols, sides, ())
        record_unsupported_signs(context, self.sides, self.sign, premises)
        selected = {
            each: self._expand_formula(each)
            for each in select_premises(context, (*self.sides, *sides), self.sign, premises)
        }
        shapes = self._solve_shapes(relation, selected)
        varied = [*self.variables, *(_get_optimized_variable(side) for side in sides if _is_optimizer(side))]
        varied += filter(None, (self.antiderivative_variable, *self.limit_variables))
        self.builder = builder = TermBuilder(context, shapes, [relation, *selected.values()], varied)
        builder.antiderivative_variable = self.antiderivative_variable
        builder.declare_marginals()
        self._offer_log_base(relation)
        statement = self._build_statement(*sides)
        if statement.error_message is not None:
            raise self._explain_mismatch(relation, statement.error_message)
        given = {premise: term for premise, node in selected.items() if (term := self._lower_premise(node)) is not None}
        terms = {node: builder.terms[new] for node, new in self.notation.results.items() if new in builder.terms}
        terms.update(
            (old, builder.terms[new]) for old, new in zip(self.sides, sides, strict=True) if new in builder.terms
        )
        return LoweredRelation(
            statement,
            tuple(
                dict.fromkeys((*given.values(), *(each for each in builder.conditions if each.error_message is None)))
            ),
            tuple(context.guesses),
            tuple(sorted(context.alternatives, key=context.alternatives.__getitem__)),
            tuple(context.used_locations),
            terms,
            builder.display_symbols,
            frozenset(builder.indices.arrays),
            tuple(sides),
            tuple(given),
            self._lower_variant,
        )

    def _solve_shapes(self, relation: Node, premises: dict[Node, Node]) -> ShapeSolution:
        """Remove from `premises` what no shapes fit together with `relation`."""
        symbols, prefers_scalars = self.context.symbols, self.context.interpretation.prefer_scalars
        if premises:
            with suppress(KindError):
                shapes = ShapeSolution([relation, *premises.values()], symbols, prefers_scalars=prefers_scalars)
                if not shapes.sizes.has_conflict:
                    return shapes
            premises.clear()
            self.context.record_guess(
                GuessCode.ASSUMED_SHAPE, "premises of other shapes are not used", can_refute=False
            )
        try:
            return ShapeSolution([relation], symbols, prefers_scalars=prefers_scalars)
        except KindError as error:
            if not error.is_certain:
                raise LoweringError(
                    LoweringCode.UNCLEAR_SHAPE, "the shapes of its symbols are not clear; declare them"
                ) from None
        return ShapeSolution([relation], symbols, is_forced=True)

    def _explain_mismatch(self, relation: Node, message: str) -> LoweringError:
        """A mismatch is real if it remains when only explicit sizes and comments count as declarations."""
        symbols = self.context.symbols
        explicit = tuple(
            each
            for each in symbols.assumptions
            if each.origin == Origin.DIRECTIVE
            or each.predicate == Predicate.SHAPE
            and each.origin > Origin.USAGE
            and not each.is_distant
        )
        try:
            is_real = ShapeSolution([relation], replace(symbols, assumptions=explicit)).sizes.has_conflict
        except KindError as error:
            is_real = error.is_certain
        variables = (part.args[1] for part in relation.subtrees if part.op == NodeKind.DERIVATIVE)
        has_layout = any(is_bold(each) or each in self.builder.indices.arrays for each in variables)
        is_ambiguous = ("constant", "e") in relation.op_texts or any(side.op == NodeKind.PROB for side in relation.args)
        plain_sides = (side for side in relation.args if NodeKind.DERIVATIVE not in side.ops)
        has_layout = has_layout and not any(self.builder.lower_node(side).error_message for side in plain_sides)
        if is_real and not (has_layout or is_ambiguous) and relation.ops.isdisjoint(_UNRELIABLE_OPS):
            return LoweringError(LoweringCode.SHAPE_MISMATCH, message)
        return LoweringError(LoweringCode.UNCLEAR_SHAPE, f"no shapes were found that fit: {message}")

    def _offer_log_base(self, relation: Node) -> None:
        """Logarithms of numbers may be in bits."""
        logarithms = [part for part in relation.subtrees if is_call(part, "log")]
        if logarithms and not any(part.free_names for part in logarithms) and "constant" not in relation.ops:
            self.context.offer_alternative(6, log_base=2)
        if base := self.context.interpretation.log_base:
            self.context.record_guess(GuessCode.STANDARD_NOTATION, f"logarithms have base {base}", can_refute=False)

    def _build_statement(self, left: Node, right: Node) -> Term:
        builder = self.builder
        if self.sign == "=" and (optimum := self._build_optimum(left, right)) is not None:
            return optimum
        first, second = builder.lower_alike((left, right))
        if self.sign in _UP_TO:
            terms = [builder.lower_node(variable) for variable in self.variables]
            if not all(_is_variable(each) for each in terms):
                raise LoweringError(
                    LoweringCode.UNSUPPORTED_NOTATION, "a variable of the proportionality is not a symbol"
                )
            symbols = make_term(Op.VARIABLES, tuple(dict.fromkeys(map(get_base_symbol, terms))))
            return make_term(_UP_TO[self.sign], (first, second, symbols))
        if self.sign == "=" and not first.free_symbols and (rounded := _round_decimals(right)) != right:
            self.context.record_guess(GuessCode.ROUNDED, f"{format_node(right)} may be rounded", right)
            second = builder.lower_node(rounded)
        return make_term(COMPARISONS[self.sign], (first, second))

    def _build_optimum(self, left: Node, right: Node) -> Term | None:
        """Two optimizers are equal if their objectives rank all points alike. Any other side is a claimed optimum."""
        left, right = (left, right) if _is_optimizer(left) else (right, left)
        if not _is_optimizer(left) or right.op == NodeKind.NAME and right not in left.free_names:
            return None
        name, is_comparison = _get_optimized_variable(left), _is_optimizer(right) and right.args[1] == left.args[1]
        is_unconstrained = left.args[1] == name or make_name("\\mathbb{R}") in left.args[1].subtrees
        if (
            name not in left.args[0].free_names
            or not is_comparison
            and (name in right.free_names or not is_unconstrained)
        ):
            return None
        objective, variable = self.builder.lower_node(left.args[0]), self.builder.lower_node(name)
        if variable.op != Op.SYMBOL:
            return None
        can_refute = not is_comparison and left.ops.isdisjoint(("apply", "prob", "expect"))
        description = f"the optimum is over all values of `{format_node(name)}`"
        self.context.record_guess(GuessCode.ASSUMED_RANGE, description, left, can_refute=can_refute)
        if is_comparison:
            operands = (objective, self.builder.lower_node(right.args[0]), make_term(Op.VARIABLES, (variable,)))
            return make_term(Op.SAME_OPTIMUM, operands, (_OPTIMIZERS[left.text], _OPTIMIZERS[right.text]))
        return make_term(Op.OPTIMUM, (objective, variable, self.builder.lower_node(right)), _OPTIMIZERS[left.text])

    def _lower_premise(self, premise: Node) -> Term | None:
        guesses = dict(self.context.guesses)
        with suppress(LoweringError, ClaimError, UnsupportedError):
            if (
                is_relation(premise, *COMPARISONS)
                and (condition := self.builder.lower_condition(premise)).error_message is None
            ):
                return condition
        self.context.guesses = guesses
        self.context.record_guess(
            GuessCode.ASSUMED_RANGE, "a premise that cannot be lowered is not used", can_refute=False
        )
        return None

    def _lower_variant(self, left: Node, right: Node) -> Term | None:
        with suppress(LoweringError, ClaimError, UnsupportedError):
            if (
                statement := self._build_statement(self._expand_formula(left), self._expand_formula(right))
            ).error_message is None:
                return statement
        return None


def _get_optimized_variable(optimizer: Node) -> Node:
    subscript = optimizer.args[1]
    return subscript.args[0] if is_relation(subscript, "\\in") else subscript


def _is_optimizer(node: Node) -> bool:
    is_extremum = node.op == NodeKind.EXTREMUM and node.text in _OPTIMIZERS
    return is_extremum and _get_optimized_variable(node).op == NodeKind.NAME


def _round_decimals(node: Node) -> Node:
    """Mark each decimal of a printed result, which is a number or a matrix of numbers, as rounded."""
    if node.op == NodeKind.NUMBER:
        return Node(NodeKind.CONSTANT, (), node.text) if "." in node.text else node
    is_percentage = node.op == NodeKind.DIV and node.args[1].text == "100"
    is_container = is_percentage or node.op in (NodeKind.NEG, NodeKind.MATRIX, NodeKind.TRANSPOSE)
    return node.with_args(map(_round_decimals, node.args)) if is_container else node


def _depends_on_signs(part: Node) -> bool:
    if part.op == NodeKind.POW:
        return not part.args[1].ops <= {"number", "neg"} or "." in repr(part.args[1])
    is_piecewise = part.op in (NodeKind.ABS, NodeKind.NORM, NodeKind.CASES, NodeKind.INTEGRAL, NodeKind.LIMIT)
    return is_piecewise or is_call(part, "sqrt", "max", "min", "sign", "indicator", "atan", "acos", "asin")


def _is_variable(value: Term) -> bool:
    value = value if value.expansion is None else value.expansion
    return value.op in (Op.SYMBOL, Op.MEMBER, Op.ENTRY)


def format_assumptions(lowered: LoweredRelation) -> tuple[Formula, ...]:
    """Return what `lowered` takes of the author's symbols, its premises, and the guesses that those do not show."""
    symbols = (lowered.display_symbols.get(symbol, symbol) for symbol in collect_symbols(lowered.statement))
    declarations = (printing.format_declaration(symbol) for symbol in symbols if symbol is not None)
    descriptions = (guess.description.replace("`", "") for guess in lowered.guesses if guess.code in _REMARKED_GUESSES)
    remarks = (Formula(printing.format_symbol_latex(description), description) for description in descriptions)
    return tuple(dict.fromkeys((*filter(None, declarations), *map(printing.format_formula, lowered.given), *remarks)))
