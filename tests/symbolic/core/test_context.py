import pytest

from checker import integer, real, reals, size, term
from checker.ir.build import ONE, ZERO
from checker.ir.relations import negate_condition
from checker.symbolic.core.context import Context, StepLimitError

x, y, i, N, data = real("x"), real("y"), integer("i"), size("N"), reals("data")


def test_a_binder_hides_what_was_known_of_its_variable():
    inner = Context([i > 5, x > 0]).enter_binder(i, ONE, N)
    assert set(inner.conditions) == {x > 0, i >= 1, i <= N}


def test_a_premise_for_every_index_holds_within_its_own_range_only():
    ctx = Context([i.all(data[i] > 0, 1, N)])
    assert (data[i] > 0) in ctx.enter_binder(i, ONE, N).conditions
    assert (data[i] > 0) not in ctx.enter_binder(i, ZERO, N).conditions


def test_a_real_variable_lies_between_its_ends_only_if_they_are_in_order():
    assert Context().enter_binder(x, ZERO, y).conditions == ()
    assert set(Context([y > 0]).enter_binder(x, ZERO, y).conditions) == {y > 0, x > 0, x < y}


def test_a_term_is_not_taken_out_to_where_an_equation_would_bring_in_the_bound_variable():
    plain, equated = Context([x > 0]), Context([N.eq(i)])
    assert plain.enter_binder(i, ONE, N).find_outermost_scope(N) is plain
    assert equated.enter_binder(i, ONE, N).find_outermost_scope(N) is not equated


def test_an_attempt_spends_no_more_than_its_share():
    ctx = Context()
    ctx.state.remaining_steps = 100
    with ctx.limit_steps(30):
        ctx.consume_steps(1000)
    assert ctx.state.remaining_steps == 70
    with pytest.raises(StepLimitError), ctx.limit_steps(500):
        ctx.consume_steps(1000)


def test_conditions_are_taken_apart():
    ctx = Context([(x > 0) & (abs(y) < 1)])
    assert ctx.premises == (x > 0, abs(y) < 1)
    assert ctx.conditions == (*ctx.premises, y < 1, term(-1) * y < 1)
    assert negate_condition((x > 0) & y.eq(1)).args == (x <= 0, y.ne(1))


def test_a_routine_method_yields_to_another():
    ctx = Context()
    ctx.record_method("the algebra of sums", routine=True)
    assert ctx.build_proof("algebra").method == "the algebra of sums"
    ctx.record_method("the gamma integral")
    assert ctx.build_proof("algebra").method == "the gamma integral"
