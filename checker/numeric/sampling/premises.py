"""Projection of a point into the region that the premises allow."""

from collections.abc import Collection, Iterator, Sequence

from flint import arb, arb_mat, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.numeric.errors import PrecisionError, UndefinedError
from checker.numeric.evaluation.conditions import EXACT, assess_condition, build_negation, list_conjuncts
from checker.numeric.evaluation.values import ONE, Infinite, Value, get_midpoint, round_to_bits
from checker.numeric.sampling import descent, equations
from checker.numeric.sampling.points import InfeasiblePointError, Point, Slot
from checker.numeric.sampling.ranges import Range
from checker.numeric.sampling.space import SampleSpace

_ROUNDS = 8
_FEW_SLOTS = 4
_OVERSHOOTS = (fmpq(1, 4), fmpq(1, 2**40), fmpq(0))  # beyond a root, relative to the distance to it
_ORDERINGS = (Op.LT, Op.LE, Op.GT, Op.GE)
_TIE_BITS = 150
_ESTIMATED_TIE_BITS = 12


def measure_premise_accuracy(space: SampleSpace, condition: Term) -> int:
    """Return the bits to which `condition` is known to hold at the loaded point, or 0 if it does not hold."""
    try:
        assessment = assess_condition(space.evaluator, condition)
    except UndefinedError, PrecisionError:
        return 0
    required_bits = _ESTIMATED_TIE_BITS if space.evaluator.is_estimated else 30 if space.has_inexact else _TIE_BITS
    return assessment.bits if assessment.holds and assessment.bits >= required_bits else 0


def measure_feasibility(space: SampleSpace) -> int:
    bits = EXACT
    for premise in space.premises:
        if not (bits := min(bits, measure_premise_accuracy(space, premise))):
            break
    return bits


def satisfy_premises(
    space: SampleSpace, point: Point, targets: Sequence[Term] = (), frozen: Collection[Slot] = (), rounds: int = _ROUNDS
) -> None:
    """Move `point` until it satisfies the premises and `targets`, and load it. Slots in `frozen` do not change."""
    conditions = (*space.premises, *targets)
    for remaining in range(rounds, -1, -1):
        space.load_point(point)
        if all(measure_premise_accuracy(space, condition) for condition in conditions):
            return
        if not remaining:
            break
        atoms = [atom for condition in conditions for atom in _generate_atoms(space, point, condition)]
        failing = [atom for atom in atoms if not measure_premise_accuracy(space, atom)]
        for atom in failing:
            if atom.op != Op.EQ:
                space.load_point(point)
                if not measure_premise_accuracy(space, atom):
                    _satisfy_inequality(space, point, atom, frozen)
        if any(atom.op in (Op.EQ, Op.FACT) for atom in failing):
            try:
                solved = equations.solve_equations(space, point, [a for a in atoms if a.op in (Op.EQ, Op.FACT)], frozen)
            except UndefinedError, PrecisionError:
                solved = False
            if not solved:
                unsolved = next(atom for atom in failing if atom.op in (Op.EQ, Op.FACT))
                _resample_slots(space, point, unsolved, frozen)
                if remaining < rounds - 1:
                    break
    raise InfeasiblePointError


def _generate_atoms(space: SampleSpace, point: Point, condition: Term) -> Iterator[Term]:
    """Yield atomic conditions whose conjunction implies `condition`."""
    evaluator = space.evaluator
    if condition.op == Op.NOT:
        yield from _generate_atoms(space, point, build_negation(evaluator, condition.args[0]))
    elif condition.op in (Op.AND, Op.FORALL):
        for part in list_conjuncts(evaluator, condition):
            yield from _generate_atoms(space, point, part)
    elif condition.op == Op.OR:
        options = [part for part in condition.args if measure_premise_accuracy(space, part)] or [
            p for p in condition.args if p.free_symbols
        ]
        if not options:
            raise InfeasiblePointError
        yield from _generate_atoms(space, point, point.random.choice(options))
    elif condition.op == Op.APPROX:
        value, center, tolerance = condition.args
        yield from (value <= build.add(center, tolerance), value >= build.subtract(center, tolerance))
    else:
        yield condition


def _resample_slots(space: SampleSpace, point: Point, atom: Term, frozen: Collection[Slot]) -> None:
    slots = [slot for slot in equations.find_read_slots(space, point, [atom]) if slot not in frozen]
    if not slots:
        raise InfeasiblePointError
    for slot in slots:
        if space.get_symbol(slot) not in space.sizes or len(slots) == 1:
            point.values[slot] = point.draw_value(point.ranges[slot])


def _compute_margin(space: SampleSpace, point: Point, atom: Term) -> Value | None:
    """Return the margin of the inequality or definiteness `atom` at `point`. It is negative if `atom` fails."""
    try:
        space.load_point(point)
        values = [space.evaluator.evaluate_term(side) for side in atom.args]
    except UndefinedError, PrecisionError, InfeasiblePointError:
        return None
    if atom.op == Op.FACT:
        matrix = arb_mat(values[0])
        return min(get_midpoint(value.real) for value in (matrix + matrix.transpose()).mid().eig(algorithm="approx"))
    difference = values[0] - values[1] if atom.op[0] == "g" else values[1] - values[0]
    return (
        None
        if type(difference) is Infinite or not arb(difference).is_finite()
        else difference
        if type(difference) is fmpq
        else difference.mid()
    )


def _satisfy_inequality(space: SampleSpace, point: Point, atom: Term, frozen: Collection[Slot]) -> None:
    is_definiteness = atom.op == Op.FACT and atom.label.startswith("positive")
    if atom.op == Op.FACT and not is_definiteness and atom.label not in ("invertible", "full_rank"):
        return
    if not (is_definiteness or atom.op in _ORDERINGS) or (margin := _compute_margin(space, point, atom)) is None:
        return _resample_slots(space, point, atom, frozen)
    slots = [slot for slot in equations.find_read_slots(space, point, [atom]) if slot not in frozen]
    if not slots:
        raise InfeasiblePointError
    ranges = dict(point.ranges)
    if len(slots) > 2:
        margin = _rescale_symbols(space, point, atom, [slot for slot in slots if not ranges[slot].step], ranges, margin)
    for slot in slots[:12]:
        if margin > 0 or (margin == 0 and atom.op in (Op.LE, Op.GE)):
            return
        margin = _cross_boundary(space, point, atom, slot, ranges[slot], margin)
    if not margin >= 0 and len(slots) <= _FEW_SLOTS and not _maximize_margin(space, point, atom, slots):
        _resample_slots(space, point, atom, frozen)


def _maximize_margin(space: SampleSpace, point: Point, atom: Term, slots: list[Slot]) -> bool:
    """Maximise the margin of `atom` over `slots`. This reaches a small disc that axis-parallel lines miss."""

    def measure_violation(candidate: Point) -> arb | None:
        margin = _compute_margin(space, candidate, atom)
        return None if margin is None else -get_midpoint(margin)

    for better in descent.minimize_slack(point, slots, measure_violation, sweeps=3):
        if (new_margin := measure_violation(better)) is not None and new_margin < 0:
            point.values.update(better.values)
            return True
    return False


def _rescale_symbols(
    space: SampleSpace, point: Point, atom: Term, slots: list[Slot], ranges: dict[Slot, Range], margin: Value
) -> Value:
    """Scale all coordinates of each symbol, or the diagonal of a matrix, while `margin` improves."""
    for symbol_index in dict.fromkeys(slot[0] for slot in slots):
        symbol_slots = [slot for slot in slots if slot[0] == symbol_index and type(point.values[slot]) is fmpq]
        diagonal = [slot for slot in symbol_slots if atom.op == Op.FACT and slot[1][-1:] == slot[1][-2:-1]]
        moves = [(diagonal, fmpq(2), fmpq(2)), (symbol_slots, fmpq(1, 3), 0), (symbol_slots, fmpq(3), 0)]
        for group, factor, shift in moves if len(symbol_slots) > 1 else ():
            for _ in range(5 if group else 0):
                if margin > 0:
                    return margin
                current = point.values
                values = {
                    s: ranges[s].clamp_step(current[s], (abs(current[s]) if shift else current[s]) * factor + shift)
                    for s in group
                }
                new_margin = _compute_margin(space, point.with_values(values), atom)
                if new_margin is None or not new_margin > margin + abs(margin) / 8:
                    break
                point.values.update(values)
                margin = new_margin
    return margin


def _cross_boundary(space: SampleSpace, point: Point, atom: Term, slot: Slot, allowed: Range, margin: Value) -> Value:
    """Move `slot` by secant steps until the margin of `atom` changes sign, and return the new margin."""

    def compute_margin_at(value: fmpq) -> Value | None:
        return _compute_margin(space, point.with_values({slot: value}), atom) if value in allowed else None

    current = round_to_bits(point.values[slot], 200)
    radius = abs(current) + ONE
    for attempt in range(60):
        step = fmpq(allowed.step) or radius / 1024
        step = step if current + step in allowed else -step
        adjacent_margin = compute_margin_at(current + step)
        if adjacent_margin is None or not abs(adjacent_margin - margin) > 0:
            break
        root = round_to_bits(current - margin * step / (adjacent_margin - margin), 120)
        upward = (adjacent_margin > margin) == (step > 0)
        beyond = allowed.restrict_to(Op.GE if upward else Op.LE, root)
        candidates = [] if beyond.is_empty or attempt > 2 else [point.draw_value(beyond)]
        candidates += [allowed.clamp_step(current, root + (root - current) * fraction) for fraction in _OVERSHOOTS]
        for value in candidates:
            new_margin = compute_margin_at(value)
            if new_margin is not None and (new_margin > 0 or (new_margin == 0 and atom.op in (Op.LE, Op.GE))):
                point.values[slot] = value
                return new_margin
        for fraction in (1, 4, 64, 4096):
            value = allowed.clamp_step(current, round_to_bits(current + (root - current) / fraction, 120))
            new_margin = compute_margin_at(value)
            if new_margin is not None and new_margin > margin:
                break
        else:
            break
        slow = not new_margin > margin * fmpq(3, 4)
        radius, current, margin = abs(value - current), value, new_margin
        point.values[slot] = current
        if slow and attempt > 1 or beyond.is_empty:
            break
    return margin
