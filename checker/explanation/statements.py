"""The steps that explain each kind of statement."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from checker.engine.tidying import build_product, build_sum, count_printed_nodes, negate_term, split_product, split_sum
from checker.explanation.chains import ChainBuilder, build_relation, reverse_steps, simplify_side, verify_steps
from checker.explanation.evaluation import evaluate_formula
from checker.explanation.laws import Comparison
from checker.explanation.naming import get_unordered_key
from checker.explanation.notations import (
    get_definition,
    get_text,
    is_expectation,
    remove_brackets,
    walk_printed,
)
from checker.explanation.rewrites import expand_logarithms, multiply_out
from checker.explanation.sides import Side
from checker.explanation.steps import Scope, Step
from checker.ir import build
from checker.ir.build import ZERO, call
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import get_base_symbol, replace_args

_MIN_ISOLATED_NODES = 28  # in a shorter side, the part that changes is easy to see
_MAX_SIMPLIFIED_NODES = 60
_MAX_OPTIMISED_VARIABLES = 3
_OPTIMALITY_PHRASES = {"stationarity": "the vanishing derivative"}


def explain_statement(statement: Term, scope: Scope) -> list[Step]:
    """Return the steps of a proof of `statement`, which the engine has proved in `scope`."""
    args = statement.args
    match statement.op:
        case Op.EQ:
            return _explain_equation(statement, scope)
        case Op.PROPORTIONAL | Op.OFFSET:
            return _explain_chain(args[0], args[1], scope, Comparison(statement.op, args[2].args))
        case Op.AND:
            return [step for part in args for step in explain_statement(part, scope)]
        case Op.FORALL:
            body, index, low, high = args
            is_declared = index.declaration.bounds == (low, high)
            bounds = () if is_declared else (index >= low, index <= high)
            return explain_statement(body, replace(scope, given=(*scope.given, *bounds)))
        case Op.IMPLIES:
            return explain_statement(args[1], replace(scope, given=(*scope.given, args[0])))
        case Op.WITNESS if scope.assignment is None:
            return explain_statement(args[0], replace(scope, assignment=args[1]))
        case Op.NOTATION:
            return explain_statement(get_definition(statement), scope)
        case Op.OPTIMUM:
            return [*_explain_optimum(statement, scope), _conclude_statement(statement, scope)]
        case Op.IFF:
            return _explain_equivalence(statement, scope)
        case op if op in build.COMPARISONS:
            return _explain_comparison(statement, scope)
        case Op.FACT | Op.APPROX | Op.SAME_OPTIMUM:
            operands = args[:2] if statement.op == Op.SAME_OPTIMUM else args[:1]
            steps = [step for operand in operands for step in _explain_value(operand, scope, "the expression")]
            return [*steps, _conclude_statement(statement, scope)]
    return [_conclude_statement(statement, scope)]


def _start_chain(term: Term, description: str) -> Step:
    return Step(term, description, relation=None)


def _name_method(claim: Term, scope: Scope) -> str:
    proof = scope.prove_claim(claim) or scope.verify_claim(claim).proof
    method = proof.method if proof else "the rows above"
    for name, phrase in _OPTIMALITY_PHRASES.items():
        method = method.replace(name, phrase)
    return method.removeprefix("differentiation, ").removeprefix("differentiation and ")


def _conclude_statement(statement: Term, scope: Scope) -> Step:
    claim = scope.apply_assignment(statement)
    return Step(claim, _name_method(claim, scope), scope.find_used_premises(claim), None, claim)


def _explain_chain(
    left: Term, right: Term, scope: Scope, comparison: Comparison, description: str = "the left side"
) -> list[Step]:
    steps = None
    with suppress(ClaimError):  # a rewrite may give a notation an argument that it rejects
        steps = ChainBuilder(left, right, scope, comparison).build_steps()
    if steps is None:
        claim = scope.apply_assignment(build_relation(left, right, comparison.relation, comparison.variables))
        rule = "the sides are the same" if get_text(left) == get_text(right) else _name_method(claim, scope)
        steps = [Step(right, rule, scope.find_used_premises(claim), comparison.relation, claim)]
    return [_start_chain(left, description), *steps]


def _explain_equation(equation: Term, scope: Scope) -> list[Step]:
    left, right = equation.args
    if left.op == Op.ANTIDERIVATIVE and not any(node.op == Op.ANTIDERIVATIVE for node in walk_printed(right)):
        derivative = right.diff(left.args[1])
        return _explain_chain(derivative, left.args[0], scope, Comparison(), "the derivative of the right side")
    if left.op == right.op == Op.DERIVATIVE and left.args[1] is right.args[1] and left.args[0].shape is None:
        up_to_constant = Comparison(Op.OFFSET, left.args[1:])
        if up_to_constant.holds(left.args[0], right.args[0]) and (
            steps := ChainBuilder(left.args[0], right.args[0], scope, up_to_constant).build_steps()
        ):
            conclusion = replace(_conclude_statement(equation, scope), rule="differentiating both sides")
            return [_start_chain(left.args[0], "the function on the left"), *steps, conclusion]
    if min(map(count_printed_nodes, equation.args)) >= _MIN_ISOLATED_NODES and scope.assignment is None:
        for part, other_part in reversed(list(_list_differences(remove_brackets(left), remove_brackets(right)))):
            if part.shape == other_part.shape and scope.prove_claim(part.eq(other_part)):
                return _explain_chain(part, other_part, scope, Comparison(), "the part of the left side that changes")
    steps = _explain_chain(left, right, scope, Comparison())
    return steps if steps[2:] else _explain_cases(left, right, scope) or [*steps, *_explain_inverse(left, right, scope)]


def _explain_cases(left: Term, right: Term, scope: Scope) -> list[Step]:
    """Return the common value of the sides in each of two cases, if they have an absolute value or a maximum."""
    nodes = [node for node in walk_printed(left, right) if node.function in ("abs", "sign", "max", "min")]
    operands = (*nodes[0].args, ZERO)[:2] if nodes and nodes[0].shape is None else ()
    if not operands or not operands[0].free_symbols <= left.free_symbols | right.free_symbols:
        return []
    steps = []
    for condition in (operands[0] >= operands[1], operands[0] < operands[1]):
        case = replace(scope, given=(*scope.given, condition))
        evaluation = evaluate_formula(left, case)
        values = [evaluation.get_shortest_form(), right] if evaluation else []
        links = verify_steps(left, [Step(value, "the assumption of this case") for value in values], case)
        if len(links) != 2:
            return []
        steps.append(Step(left, "the left side, in the case", (condition,), None))
        steps += (
            replace(link, uses=(), claim=make_term(Op.IMPLIES, (condition, link.claim)))
            for link in links
            if link.claim is not None
        )
    return steps


def _explain_inverse(left: Term, right: Term, scope: Scope) -> list[Step]:
    """Return the steps that multiply a matrix by its claimed inverse, if one side is the inverse of a matrix."""
    inverse, value = (left, right) if left.op == Op.INVERSE else (right, left)
    if inverse.op != Op.INVERSE or inverse.shape is None or value.op == Op.INVERSE:
        return []
    product, identity = inverse.args[0] * value, make_term(Op.IDENTITY, inverse.shape[:1])
    steps = [
        Step(
            multiply_out(product),
            "multiplying out" if Op.ADD in (inverse.args[0].op, value.op) else "regrouping the factors",
        ),
        Step(identity, "collecting terms and cancelling inverses"),
    ]
    verified = verify_steps(product, steps, scope)
    description = "as a check, the matrix times its claimed inverse"
    return [_start_chain(product, description), *verified] if verified and verified[-1].term is identity else []


def _list_differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Yield ever smaller parts of `left` and `right`, outside which the two are the same."""
    if Op.ADD in (left.op, right.op):
        join: Callable[[list[Term]], Term]
        parts, join = (split_sum(left), split_sum(right)), build_sum
    elif {left.op, right.op} <= {Op.MUL, Op.DIV, Op.NEG} and left.shape is None:
        parts, join = (_list_scalar_factors(left), _list_scalar_factors(right)), build_product
    else:
        is_same_operation = (left.op, left.function) == (right.op, right.function) and len(left.args) == len(right.args)
        is_notation = left.op == Op.NOTATION and not (is_expectation(left) and is_expectation(right))
        if not is_same_operation or is_notation or left.op in (Op.MEMBER, Op.DERIVATIVE):
            return
        pairs = [pair for pair in zip(left.args, right.args, strict=True) if get_text(pair[0]) != get_text(pair[1])]
        if len(pairs) == 1 and get_bound_variables(left) == get_bound_variables(right):
            yield pairs[0]
            yield from _list_differences(*pairs[0])
        return
    shared = set(map(get_text, parts[0])) & set(map(get_text, parts[1]))
    own_left, own_right = ([part for part in side if get_text(part) not in shared] for side in parts)
    if shared and own_left and own_right:
        pair = (
            (own_left[0], own_right[0]) if len(own_left) == len(own_right) == 1 else (join(own_left), join(own_right))
        )
        yield pair
        yield from _list_differences(*pair)


def _list_scalar_factors(node: Term) -> list[Term]:
    product = split_product(node)
    factors = [build_product([build.power(base, exponent)]) for base, exponent in product.powers.items()]
    return factors if product.coefficient == 1 else [build.number(product.coefficient), *factors]


def _simplify_value(term: Term, scope: Scope, *, unfold: bool = True) -> Side:
    """Return `term` with its operators evaluated, its notations unfolded, and the result simplified."""
    side = Side(term, scope)
    simplify_side(side)
    if unfold:
        side.unfold_names(lambda node: not is_expectation(node), max_depth=2)
    if evaluation := evaluate_formula(side.term, scope):
        form = evaluation.get_shortest_form()
        is_shorter = count_printed_nodes(form) < min(count_printed_nodes(side.term), _MAX_SIMPLIFIED_NODES)
        if is_shorter and get_unordered_key(form) != get_unordered_key(side.term) or not form.free_symbols:
            side.add_step(form, "simplification" if side.term.free_symbols else "arithmetic")
    return side


def _explain_value(term: Term, scope: Scope, description: str) -> list[Step]:
    steps = verify_steps(term, _simplify_value(term, scope).steps, scope)
    return [_start_chain(term, description), *steps] if steps else []


def _explain_comparison(statement: Term, scope: Scope) -> list[Step]:
    """Simplify the sides of the inequality `statement`, or their difference if that has a shorter or factored form."""
    left, right = (_simplify_value(side, scope) for side in statement.args)
    if (
        statement.op != Op.NE
        and statement.args[0].shape is None
        and ZERO not in statement.args
        and (steps := _explain_difference(statement, left.term, right.term, scope))
    ):
        return steps
    claim = scope.apply_assignment(replace_args(statement, (left.term, right.term)))
    if not scope.verify_claim(claim).verdict.holds:
        return [_conclude_statement(statement, scope)]
    left_steps, right_steps = (
        verify_steps(left.start, left.steps, scope),
        verify_steps(right.term, reverse_steps(right), scope),
    )
    if (left_steps[-1].term if left_steps else left.start) is not (left.term if left.steps else left.start) or bool(
        right_steps
    ) != bool(right.steps):
        return [_conclude_statement(statement, scope)]
    link = Step(right.term, _name_method(claim, scope), scope.find_used_premises(claim), statement.op, claim)
    return [_start_chain(left.start, "the left side"), *left_steps, link, *right_steps]


def _explain_difference(statement: Term, left: Term, right: Term, scope: Scope) -> list[Step]:
    is_greater = statement.op in (Op.GT, Op.GE)
    larger, smaller = statement.args if is_greater else statement.args[::-1]
    simplified = build_sum([left, negate_term(right)] if is_greater else [right, negate_term(left)])
    evaluation = evaluate_formula(simplified, scope)
    if evaluation is None:
        return []
    factored = [form for form in evaluation.forms[2:] if form.op != Op.ADD]
    form = min(factored or evaluation.forms, key=count_printed_nodes)
    has_square = build.TWO in split_product(form).powers.values()
    if count_printed_nodes(form) >= count_printed_nodes(simplified) * (2 if has_square else 1):
        return []
    steps = _explain_chain(larger - smaller, form, scope, Comparison(), "the larger side minus the smaller side")
    relation = Op.GT if statement.op in (Op.GT, Op.LT) else Op.GE
    claim = scope.apply_assignment(make_term(relation, (form, ZERO)))
    if not all(scope.verify_claim(part).verdict.holds for part in (claim, steps[-1].claim) if part is not None):
        return []
    return [*steps, Step(ZERO, _name_method(claim, scope), scope.find_used_premises(claim), relation, claim)]


def _simplify_condition(condition: Term, scope: Scope) -> Side:
    """Return `condition` with its notations unfolded, and then as a comparison of one simplified side with 0."""
    side = Side(condition, scope)
    simplify_side(side)
    side.unfold_names(lambda node: not is_expectation(node), max_depth=2)
    if side.term.op in build.COMPARISONS and all(arg.shape is None for arg in side.term.args):
        difference = build_sum([side.term.args[0], negate_term(side.term.args[1])])
        if evaluation := evaluate_formula(difference, scope):
            form = min(evaluation.forms[2:] or evaluation.forms, key=count_printed_nodes)
            if count_printed_nodes(form) <= count_printed_nodes(difference) + 4 * (not side.steps):
                side.add_step(replace_args(side.term, (form, ZERO)), "moving terms between the sides")
    side.steps = [replace(step, relation=Op.IFF) for step in side.steps]
    return side


def _explain_equivalence(statement: Term, scope: Scope) -> list[Step]:
    first, second = statement.args
    left, right = _simplify_condition(first, scope), _simplify_condition(second, scope)
    right_steps = verify_steps(right.term, reverse_steps(right), scope)
    if not right_steps or get_text(right_steps[-1].term) != get_text(second):
        right_steps, right.term = [], second
    steps = verify_steps(first, left.steps, scope)
    last = steps[-1].term if steps else first
    if get_text(last) == get_text(right.term) and (steps or right_steps):
        return [_start_chain(first, "the first condition"), *steps, *right_steps]
    claim = make_term(Op.IFF, (last, right.term))
    if not scope.verify_claim(claim).verdict.holds:
        steps, right_steps, claim = [], [], statement
    method = _name_method(claim, scope)
    rule = "rearranging" if method in ("the premises", "the signs of its parts", "algebra") else method
    link = Step(claim.args[1], f"{rule}, in both directions", scope.find_used_premises(claim), Op.IFF, claim)
    return [_start_chain(first, "the first condition"), *steps, link, *right_steps]


def _is_multiplicative(objective: Term, scope: Scope) -> bool:
    """Return whether the logarithm of `objective` splits into a sum, as that of a likelihood does."""
    side = Side(objective, scope)
    side.unfold_names(lambda node: not is_expectation(node))
    factors = split_product(side.term)
    has_power = any(
        base.function == "exp" or base.op == Op.PRODUCT or exponent.free_symbols
        for base, exponent in factors.powers.items()
    )
    return has_power and factors.coefficient > 0 and expand_logarithms(call("log", side.term)).function != "log"


def _explain_optimum(statement: Term, scope: Scope) -> Iterator[Step]:
    """Yield the derivative of the objective by each variable and its value at the optimum, or the optimal value."""
    objective, *pairs = statement.args
    symbols = set(map(get_base_symbol, pairs[::2]))
    # A premise on a variable is a constraint. It does not restrict the directions in which the derivative is taken.
    unconstrained = replace(
        scope, given=tuple(premise for premise in scope.given if symbols.isdisjoint(premise.free_symbols))
    )
    at_optimum = replace(unconstrained, assignment=make_term(Op.ASSIGNMENT, tuple(pairs)))
    is_logarithm = _is_multiplicative(objective, scope)
    description = (
        "the derivative of the logarithm, which has the same optimum"
        if is_logarithm
        else "the derivative of the objective"
    )
    steps = []
    for variable, value in list(zip(pairs[::2], pairs[1::2], strict=True))[:_MAX_OPTIMISED_VARIABLES]:
        if value.op == Op.RULE and variable.op == Op.SYMBOL and variable.declaration.axes:
            variable = variable[value.args[1:]]
        derivative = (call("log", objective) if is_logarithm else objective).diff(variable)
        if derivative.error_message is None and not get_base_symbol(variable).declaration.arity:
            steps += _explain_stationarity(derivative, unconstrained, at_optimum, description)
    yield from steps or _explain_value(objective, at_optimum, "the objective at the claimed optimum")


def _explain_stationarity(derivative: Term, scope: Scope, at_optimum: Scope, description: str) -> list[Step]:
    side = Side(derivative, scope)
    side.take_derivatives()
    steps = verify_steps(derivative, side.steps, scope)
    if not steps or any(node.op == Op.DERIVATIVE for node in walk_printed(steps[-1].term)):
        return []
    gradient, zero = steps[-1].term, build.zeros_like(derivative)
    assert at_optimum.assignment is not None
    uses = (at_optimum.assignment,)
    if at_optimum.prove_claim(claim := at_optimum.apply_assignment(gradient.eq(zero))):
        last = [Step(zero, "substituting the claimed optimum", uses, Op.EQ, claim)]
    else:
        value = _simplify_value(gradient, at_optimum).term
        last = verify_steps(gradient, [Step(value, "substituting the claimed optimum", uses)], at_optimum)
    return [_start_chain(derivative, description), *steps, *last]
