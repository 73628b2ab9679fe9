"""Random operands for the laws. A parameter's name says which values its operand takes, and it takes all of them.

Each operand has a symbol of its own, so together they take every combination of values. A law that holds for all
values is then true of them, and a law that fails for some is false of them.
"""

from checker import (
    Max,
    Min,
    atan,
    cases,
    cos,
    count,
    definite,
    erf,
    exp,
    floor,
    frac,
    identity,
    indicator,
    integer,
    invertible,
    log,
    matrix,
    nonnegative,
    orthogonal,
    positive,
    positives,
    real,
    reals,
    sigmoid,
    sign,
    sin,
    sinh,
    size,
    sqrt,
    symmetric,
    tanh,
    term,
    unit,
    vector,
)

D, R = size("D"), size("R")  # the sizes of matrices
_SHARED = real("rho"), positive("omega")


class Operands:
    def __init__(self, random, depth):
        self.random, self.depth = random, depth
        self.given = []

    def __call__(self, name):
        return next(build for names, build in _BUILDERS.items() if name in names)(self, name, self.depth)

    def pick(self, *options):
        return self.random.choice(options)

    def pick_by_depth(self, depth, plain, *others):
        return self.pick(plain, *others)() if depth > 0 else plain()

    def add_premises(self, symbol, *conditions):
        self.given += conditions
        return symbol

    def build_noise(self, depth=1):
        """A term that is defined everywhere, in symbols that are no operand's own."""
        if depth <= 0:
            return self.pick(*_SHARED, term(self.pick(-2, -1, 1, 3)), frac(1, 2))
        f, g = self.build_noise(depth - 1), self.build_noise(depth - 2)
        return self.pick(f, f, f + g, f * g, f - g, abs(f), sin(f), cos(f), erf(f), Max(f, g), floor(f), sign(f), f**2)

    def build_scale(self):
        return self.pick(term(2), frac(1, 3), _SHARED[1], 1 + _SHARED[0] ** 2, exp(_SHARED[0]))

    def real(self, name, depth):
        def inner():
            return self.real(name, depth - 1)

        return self.pick_by_depth(
            depth,
            lambda: real(name),
            lambda: -inner(),
            lambda: inner() + self.build_noise(depth - 1),
            lambda: inner() * self.build_scale(),
            lambda: inner() ** 3,
            lambda: log(self.positive(name, depth - 1)),
            lambda: self.pick(sinh, lambda f: f * abs(f), lambda f: cases((f, f > 0), (2 * f, True)))(inner()),
            lambda: self.pick(lambda f: f + tanh(f), lambda f: f + Min(f, 1), lambda f: f - indicator(f > 1))(inner()),
        )

    def positive(self, name, depth):
        return self.pick_by_depth(
            depth,
            lambda: positive(name),
            lambda: self.add_premises(real(name), real(name) > 0),
            lambda: self.add_premises(1 - real(name), real(name) < 1),
            lambda: exp(self.real(name, depth - 1)),
            lambda: self.positive(name, depth - 1) ** self.pick(-1, 2, frac(1, 2)),
            lambda: self.positive(name, depth - 1) * self.build_scale(),
        )

    def nonnegative(self, name, depth):
        return self.pick_by_depth(
            depth,
            lambda: nonnegative(name),
            lambda: self.add_premises(real(name), real(name) >= 0),
            lambda: self.pick(abs, lambda f: f**2, lambda f: Max(f, 0))(self.real(name, depth - 1)),
            lambda: sqrt(self.nonnegative(name, depth - 1)),
        )

    def unit(self, name, depth):
        return self.pick_by_depth(
            depth,
            lambda: unit(name),
            lambda: 1 - self.unit(name, depth - 1),
            lambda: self.add_premises(positive(name), positive(name) < 1),
            lambda: sigmoid(real(name)),
            lambda: 1 / (1 + self.positive(name, depth - 1)),
        )

    def integer(self, name, depth):
        return self.pick_by_depth(depth, lambda: integer(name), lambda: 1 - integer(name), lambda: integer(name) + 2)

    def count(self, name, depth):
        return self.pick_by_depth(
            depth,
            lambda: count(name),
            lambda: size(name) - 1,
            lambda: self.add_premises(integer(name), integer(name) >= 0),
        )

    def size(self, name, depth):
        return self.pick_by_depth(depth, lambda: size(name), lambda: size(name), lambda: count(name) + 1)

    def data(self, name, depth):
        """Any sequence, as a function of its index."""
        values, shift = reals(name), self.build_noise(0)
        options = [lambda i: values[i], lambda i: values[i + 1], lambda i: shift - values[i], lambda i: values[i] + i]
        return self.pick(*options[: 1 + 3 * depth])

    def weights(self, name, depth):
        values = positives(name)
        return self.pick(
            *[lambda i: values[i], lambda i: 1 / values[i], lambda i: exp(reals(name)[i])][: 1 + 2 * depth]
        )

    def curve(self, name, depth):
        """A smooth function that rises through all values, and can be shifted."""
        shift, scale = real(name), self.build_scale()
        increasing_function = self.pick(
            *[lambda s: s, lambda s: s + s**3, sinh, lambda s: s + atan(s)][: 1 + 3 * depth]
        )
        return lambda s: scale * increasing_function(s) + shift

    def matrix(self, name, depth, rows=D, columns=D):
        def inner():
            return self.matrix(name, depth - 1, rows, columns)

        return self.pick_by_depth(
            depth,
            lambda: matrix(name, rows, columns),
            lambda: self.matrix(name, depth - 1, columns, rows).T,
            lambda: self.build_scale() * inner(),
            lambda: inner() + matrix(f"Z{rows}{columns}", rows, columns),
            lambda: inner() - identity(rows) if rows is columns else -inner(),
        )

    def symmetric(self, name, depth):
        general = matrix(name, D, D)
        return self.pick_by_depth(
            depth,
            lambda: symmetric(name, D),
            lambda: general + general.T,
            lambda: self.add_premises(general, general.T.eq(general)),
        )

    def definite(self, name, depth):
        return self.pick_by_depth(
            depth,
            lambda: definite(name, D),
            lambda: self.definite(name, depth - 1).I,
            lambda: self.build_scale() * self.definite(name, depth - 1),
            lambda: invertible(name, D) * invertible(name, D).T,
        )


_BUILDERS = {
    "xyz": Operands.real,
    "abc": Operands.positive,
    "uv": Operands.nonnegative,
    "pq": Operands.unit,
    "mk": Operands.integer,
    "LM": Operands.count,
    "NK": Operands.size,
    "fg": Operands.data,
    "w": Operands.weights,
    "FG": Operands.curve,
    "ABC": Operands.matrix,
    "XY": lambda operands, name, depth: operands.matrix(name, depth, R, D),
    "eh": lambda operands, name, depth: operands.pick(1, -1, 2) * vector(name, D),
    "S": Operands.symmetric,
    "PQ": Operands.definite,
    "U": lambda operands, name, depth: operands.pick(orthogonal(name, D), orthogonal(name, D).T),
}
