import pytest

from checker.notes.inference.solver import KindError, ShapeSolution
from checker.notes.syntax.tree import make_relation


@pytest.fixture
def solve_last_step(bind_steps):
    def solve(document):
        step = bind_steps(document)[-1]
        relation = make_relation(step.sign, step.left.tree, step.right.tree)
        solution = ShapeSolution([relation], step.symbols)
        names = sorted(relation.free_names, key=repr)
        return " ".join(f"{name!r}:{solution.get_kind(name).name[0]}" for name in names), solution

    return solve


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("$$ a b = b a $$", "a:S b:S"),
        ("$$ x^T A y = y^T A^T x $$", "A:M x:C y:C"),
        (r"$$ (X^T X + \lambda I) w = X^T y $$", r"I:M X:M \lambda:S w:C y:C"),
        (r"$$ L = \|y - X w\|^2 $$", "L:S X:M w:C y:C"),
        (r"$$ \mathrm{tr}(A B) = c $$", "A:M B:M c:S"),
        (r"$$ x^T x = \sum_{i=1}^n x_i^2 $$", "n:S x:C x_{i}:S"),
        ("Since $$ u = A^T v $$ we get $$ 2 u = u + u $$", "u:C"),
        ("For the matrices above, $$ A B = B A $$", "A:M B:M"),
    ],
)
def test_kinds(solve_last_step, document, expected):
    assert solve_last_step(document)[0] == expected


def test_step_overrides_usage_elsewhere(solve_last_step):
    assert solve_last_step(r"$$ x^T x = 1 $$ and $$ \frac{1}{x} + 1 = 2 $$")[0] == "x:S"


def test_declared_kind_is_never_changed(solve_last_step):
    with pytest.raises(KindError):
        solve_last_step(r"Let $x \in \mathbb{R}^n$. $$ x + 1 = 2 $$")


@pytest.mark.parametrize(("product", "has_conflict"), [("X w", False), ("X^T w", True)])
def test_declared_sizes_are_never_unified(solve_last_step, product, has_conflict):
    document = rf"Let $X \in \mathbb{{R}}^{{n \times d}}$ and $w \in \mathbb{{R}}^d$. $$ y = {product} $$"
    assert solve_last_step(document)[1].sizes.has_conflict == has_conflict
