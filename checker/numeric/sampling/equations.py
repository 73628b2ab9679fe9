"""Projection of a point onto equations: exactly if they are linear in some symbol, and otherwise by Newton's method."""

from collections.abc import Collection
from contextlib import suppress

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.numeric.errors import PrecisionError, UndefinedError
from checker.numeric.evaluation.conditions import expand_comparisons
from checker.numeric.evaluation.values import (
    ONE,
    ZERO,
    Infinite,
    Value,
    add_error,
    get_magnitude,
    get_midpoint,
    limit_denominator,
    round_to_bits,
)
from checker.numeric.sampling.points import InfeasiblePointError, Point, Slot
from checker.numeric.sampling.space import SampleSpace

_APPROACH_STEPS = 25
_MAX_UNKNOWNS = 60


def find_read_slots(space: SampleSpace, point: Point, conditions: list[Term]) -> list[Slot]:
    """Return the slots of `point` on which `conditions` depend, sizes last."""
    space.load_point(point)
    for condition in conditions:
        for side in condition.args:
            try:
                space.evaluator.evaluate_term(side)
            except UndefinedError, PrecisionError:
                continue
    symbols = space.collect_dependencies({symbol for condition in conditions for symbol in condition.free_symbols})
    slots = [slot for slot in point.ranges if space.get_symbol(slot) in symbols]
    point.random.shuffle(slots)
    return sorted(slots, key=lambda slot: space.get_symbol(slot) in space.sizes)


class EquationSystem:
    """The equations among some conditions, as functions of a point's coordinates."""

    def __init__(self, space: SampleSpace, point: Point, conditions: list[Term], frozen: Collection[Slot] = ()) -> None:
        self.space, self.point, self.conditions = space, point, conditions
        self.read_slots = find_read_slots(space, point, conditions)
        self.slots = [slot for slot in self.read_slots if slot not in frozen]
        self.ranges = dict(point.ranges)
        self.initial_residuals = self._evaluate_residuals()

    def _evaluate_residuals(self) -> list[Value]:
        residuals = []
        for condition in self.conditions:
            values = [self.space.evaluator.evaluate_term(side) for side in condition.args]
            residuals += [a - b for op, a, b in expand_comparisons(condition, values) if op == Op.EQ]
        if Infinite in map(type, residuals):
            raise InfeasiblePointError
        return residuals

    def evaluate_at(self, values: dict[Slot, Value]) -> list[Value]:
        moved = self.point.with_values(values)
        self.space.load_point(moved)
        residuals = self._evaluate_residuals()
        if len(residuals) != len(self.initial_residuals) or any(
            moved.values[slot] is not value for slot, value in values.items()
        ):
            raise InfeasiblePointError
        return residuals

    def solve_exactly(self) -> bool:
        """Scale the coordinates of one symbol, as weights are scaled to sum to 1, or solve for them as if linear."""
        groups: dict[int, list[Slot]] = {}
        for slot in self.slots:
            groups.setdefault(slot[0], []).append(slot)
        if all(type(residual) is fmpq for residual in self.initial_residuals):
            for slots in (
                *list(groups.values())[:5],
                *[self.slots] * (len(groups) > 1 and len(self.initial_residuals) > 1),
            ):
                bounded = len(slots) > 1 and len(self.initial_residuals) == 1 and self.ranges[slots[0]].low is not None
                for method in (self._solve_by_scaling, self._solve_linear) if bounded else (self._solve_linear,):
                    try:
                        if self._accept_if_exact(method(slots)):
                            return True
                    except InfeasiblePointError, UndefinedError, PrecisionError:
                        continue
        return False

    def _accept_if_exact(self, values: dict[Slot, Value]) -> bool:
        if all(type(v) is fmpq and v in self.ranges[s] for s, v in values.items()) and all(
            r == 0 for r in self.evaluate_at(values)
        ):
            self.point.values.update(values)
            return True
        return False

    def _solve_by_scaling(self, slots: list[Slot]) -> dict[Slot, Value]:
        current = self.point.values
        change = self.initial_residuals[0] - self.evaluate_at({slot: current[slot] / 2 for slot in slots})[0]
        if not change != 0:
            raise InfeasiblePointError
        return {slot: current[slot] * (1 - self.initial_residuals[0] / (2 * change)) for slot in slots}

    def _solve_linear(self, slots: list[Slot]) -> dict[Slot, Value]:
        current, rows = self.point.values, len(self.initial_residuals)
        used: list[Slot] = []
        columns: list[list[Value]] = []
        for slot in slots[:_MAX_UNKNOWNS]:
            step = self._choose_step(slot, current[slot], ONE)
            column = [
                (new - old) / step
                for new, old in zip(self.evaluate_at({slot: current[slot] + step}), self.initial_residuals, strict=True)
            ]
            if any(type(x) is not fmpq for x in column):
                raise InfeasiblePointError
            if fmpq_mat([*columns, column]).rank() > len(columns):
                used.append(slot)
                columns.append(column)
                reduced, rank = fmpq_mat([*columns, self.initial_residuals]).transpose().rref()
                if rank == len(columns) <= rows:
                    return {slot: current[slot] - reduced[i, rank] for i, slot in enumerate(used)}
        raise InfeasiblePointError

    def _choose_step(self, slot: Slot, value: Value, size: fmpq) -> fmpq:
        allowed = self.ranges[slot]
        for step in (fmpq(allowed.step), fmpq(-allowed.step)) if allowed.step else (size, -size, size / 64, -size / 64):
            if value + step in allowed:
                return step
        raise InfeasiblePointError

    def _estimate_jacobian(self, values: dict[Slot, Value], slots: list[Slot], base: list[Value], bits: int) -> arb_mat:
        columns = []
        for slot in slots:
            step = self._choose_step(slot, values[slot], fmpq(2) ** (max(get_magnitude(values[slot]), -30) - bits))
            moved = self.evaluate_at({**values, slot: values[slot] + step})
            columns.append([get_midpoint((new - old) / step) for new, old in zip(moved, base, strict=True)])
        return arb_mat(columns).transpose()

    def solve_univariate(self) -> bool:
        """Solve a single equation by the secant method in one coordinate, preferring those that no integral depends
        on.
        """
        integrated = {
            s
            for node in self.space.evaluator.nodes
            if node.op in (Op.INTEGRAL, Op.EXPECT)
            for s in node.args[0].free_symbols
        }
        slots = [slot for slot in self.slots if not self.ranges[slot].step and type(self.point.values[slot]) is fmpq]
        slots.sort(key=lambda slot: self.space.get_symbol(slot) in integrated)
        for slot in slots[:3] if len(self.initial_residuals) == 1 else ():
            with suppress(InfeasiblePointError, UndefinedError, PrecisionError):
                root = self._find_secant_root(slot)
                if self.space.evaluator.is_estimated or not self._accept_if_exact(
                    {slot: limit_denominator(root, 10**9)}
                ):
                    self.point.values[slot] = root
                return True
        return False

    def _find_secant_root(self, slot: Slot) -> arb:
        """Return a ball of values of `slot` across which the residual changes sign."""
        allowed, bits = self.ranges[slot], self._get_target_bits()
        a, at_a = self.point.values[slot], self.initial_residuals[0]
        b = a + self._choose_step(slot, a, (abs(a) + 1) / 8)
        stall_count = 0
        for _ in range(40):
            at_b = self.evaluate_at({slot: b})[0]
            slope = get_midpoint(at_b - at_a) / (b - a)
            stall_count += not abs(get_midpoint(at_b)) < abs(get_midpoint(at_a)) * 0.8
            if not abs(slope) > 0 or stall_count > 5:
                break
            move = at_b / slope
            if arb(at_b).contains(0) or get_magnitude(move) < get_magnitude(b) - bits:
                error = round_to_bits(abs(move).upper() * 4 + abs(b) / 2 ** (bits + 8), 8)
                if (
                    self.evaluate_at({slot: b - error})[0] * self.evaluate_at({slot: b + error})[0] < 0
                    and add_error(b, error) in allowed
                ):
                    return add_error(b, error)
                break
            radius = 4 * (abs(b) + abs(b - a) + 1)
            a, at_a, b = b, at_b, allowed.clamp_step(b, b - max(-radius, min(radius, round_to_bits(move, bits + 8))))
            b = round_to_bits(b, bits + 16)
            if a == b:
                break
        raise InfeasiblePointError

    def solve_by_newton(self) -> bool:
        """Solve by Newton's method. The root is stored as balls, unless simple fractions satisfy the equations."""
        slots = [slot for slot in self.slots if not self.ranges[slot].step][:_MAX_UNKNOWNS]
        if not slots:
            return False
        try:
            values, jacobian = self._approach_root({slot: round_to_bits(self.point.values[slot], 60) for slot in slots})
            if self._accept_if_exact({slot: limit_denominator(value, 12) for slot, value in values.items()}):
                return True
            rows, columns = _select_pivots(jacobian)
            unknowns = [slots[column] for column in columns]
            for denominator in (12, 10**6):
                start = {s: v if s in unknowns else limit_denominator(v, denominator) for s, v in values.items()}
                start = {s: v if v in self.ranges[s] else values[s] for s, v in start.items()}
                if unknowns and (root := self._refine_root(start, unknowns, rows)):
                    if not self._accept_if_exact(
                        {**root, **{slot: limit_denominator(root[slot], 10**9) for slot in unknowns}}
                    ):
                        self.point.values.update(root)
                    return True
        except InfeasiblePointError, UndefinedError, PrecisionError, ZeroDivisionError:
            pass
        return False

    def _approach_root(self, values: dict[Slot, Value]) -> tuple[dict[Slot, Value], arb_mat]:
        """Take minimum-norm steps from `values`, with each coordinate weighted by the distance to its nearest bound."""
        slots, residuals = list(values), self.evaluate_at(values)
        for _ in range(_APPROACH_STEPS):
            jacobian = self._estimate_jacobian(values, slots, residuals, self._get_target_bits() // 2)
            distances = [self.ranges[slot].measure_end_distance(values[slot]) for slot in slots]
            weighted = jacobian.transpose()
            for i, distance in enumerate(distances):
                for j in range(len(residuals)):
                    weighted[i, j] *= 1 if distance is None else distance + fmpq(1, 10**9)
            gram = jacobian * weighted
            damping = gram.trace() / 2**50
            for i in range(len(residuals)):
                gram[i, i] += damping
            move = (
                weighted * gram.mid().solve(arb_mat([[get_midpoint(r)] for r in residuals]), algorithm="approx")
            ).entries()
            if all(
                abs(get_midpoint(m)) <= (abs(values[s]) + fmpq(1, 1000)) / 2**24
                for s, m in zip(slots, move, strict=True)
            ):
                break
            values, residuals = self._search_line(values, move, _compute_squared_norm(residuals))
        return values, jacobian

    def _search_line(
        self, values: dict[Slot, Value], move: list[arb], norm: arb
    ) -> tuple[dict[Slot, Value], list[Value]]:
        for halvings in range(8):
            moved = {
                slot: self.ranges[slot].clamp_step(value, round_to_bits(value - change / 2**halvings, 60))
                for (slot, value), change in zip(values.items(), move, strict=True)
            }
            try:
                residuals = self.evaluate_at(moved)
            except InfeasiblePointError, UndefinedError, PrecisionError:
                continue
            if _compute_squared_norm(residuals) < norm:
                return moved, residuals
        raise InfeasiblePointError

    def _get_target_bits(self) -> int:
        return self.space.evaluator.target_bits if self.space.evaluator.is_estimated else ctx.prec - 24

    def _refine_root(
        self, values: dict[Slot, Value], unknowns: list[Slot], rows: list[int]
    ) -> dict[Slot, Value] | None:
        """Refine `values` to a simple root. Convergence is quadratic there, so the last step bounds the error."""
        bits = self._get_target_bits()
        try:
            for _ in range(12):
                residuals = self.evaluate_at(values)
                full = self._estimate_jacobian(values, unknowns, residuals, bits // 2).tolist()
                move = arb_mat([full[i] for i in rows]).solve(arb_mat([[residuals[i]] for i in rows])).entries()
                steps = dict(zip(unknowns, move, strict=True))
                scale = max(0, *(get_magnitude(values[slot]) for slot in unknowns))
                if max(map(get_magnitude, move)) < scale - bits + 8:
                    error = max(abs(m).upper() for m in move) * 16 + arb(2) ** (scale - bits)
                    root = {**values, **{slot: add_error(values[slot], error) for slot in unknowns}}
                    return root if all(arb(r).contains(0) for r in self.evaluate_at(root)) else None
                values = {**values, **{slot: round_to_bits(values[slot] - m, bits + 16) for slot, m in steps.items()}}
        except InfeasiblePointError, UndefinedError, PrecisionError, ZeroDivisionError:
            pass
        return None


def _compute_squared_norm(residuals: list[Value]) -> arb:
    return get_midpoint(sum((get_midpoint(r) * get_midpoint(r) for r in residuals), ZERO))


def _select_pivots(jacobian: arb_mat) -> tuple[list[int], list[int]]:
    """Return the pivot rows and columns of `jacobian`, by elimination with complete pivoting."""
    table = [[float(x) for x in row] for row in jacobian.tolist()]
    rows: list[int] = []
    columns: list[int] = []
    threshold = 1e-5 * max(abs(x) for row in table for x in row)
    while len(rows) < len(table):
        size, i, j = max((abs(x), i, j) for i, row in enumerate(table) if i not in rows for j, x in enumerate(row))
        if not size > threshold:
            break
        rows.append(i)
        columns.append(j)
        pivot = table[i]
        table = [
            row if row is pivot else [x - row[j] * p / pivot[j] for x, p in zip(row, pivot, strict=True)]
            for row in table
        ]
    return rows, columns


def are_all_zero(residuals: list[Value]) -> bool:
    return all(arb(residual).contains(0) for residual in residuals)


def solve_equations(space: SampleSpace, point: Point, conditions: list[Term], frozen: Collection[Slot] = ()) -> bool:
    """Solve `conditions` one at a time while each has coordinates of its own, and otherwise as a system."""
    fixed_slots = set(frozen)
    for condition in conditions if len(conditions) > 1 else ():
        single = EquationSystem(space, point, [condition], fixed_slots)
        if not (are_all_zero(single.initial_residuals) or single.solve_exactly() or single.solve_univariate()):
            break
        fixed_slots.update(single.read_slots)
    system = EquationSystem(space, point, conditions, frozen)
    return (
        are_all_zero(system.initial_residuals)
        or system.solve_exactly()
        or system.solve_univariate()
        or system.solve_by_newton()
    )
