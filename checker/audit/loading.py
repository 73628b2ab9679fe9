"""Runs a script to collect its derivations, and then restores the state of the interpreter."""

import ast
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from checker.audit.discovery import is_script_name
from checker.language.derivation import DerivationBuilder, collect_derivations
from checker.runner.inputs import get_library_directories, is_library, mark_untracked, record_dependency

# Modules that read nothing but what the runner tracks. Any other may read a clock, a random source, or files through C.
_TRACKABLE_MODULES = frozenset(
    "__future__ abc bisect checker cmath collections contextlib copy csv dataclasses decimal enum fractions functools "  # noqa: SIM905
    "glob heapq io itertools json math mpmath numbers operator os pathlib re string sympy sys textwrap tomllib types "
    "typing warnings".split()
)


def _run_source(path: str, module: ModuleType, imported_names: set[str]) -> None:
    """Execute the file at `path` in `module`, and add the top-level modules that it imports to `imported_names`.

    It is compiled from source: a .pyc file misses an edit that keeps the length and falls in the same second.
    """
    tree = ast.parse(Path(path).read_bytes(), path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported_names.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            imported_names.add(node.module.partition(".")[0])
    exec(compile(tree, path, "exec", dont_inherit=True), module.__dict__)


class _LocalLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, finder: _LocalFinder) -> None:
        super().__init__(name, path)
        self.finder = finder

    def exec_module(self, module: ModuleType) -> None:
        previous_count = len(self.finder.collected)
        _run_source(self.path, module, self.finder.imported_names)
        if is_script_name(os.path.basename(self.path)):  # another script's exercises are checked with that script
            del self.finder.collected[previous_count:]


class _LocalFinder:
    """Finds the user's own modules, and records the paths at which a new file would change an import."""

    def __init__(self, collected: list[DerivationBuilder]) -> None:
        self.collected = collected
        self.names: list[str] = []
        self.imported_names: set[str] = set()  # by the script and its local modules

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for directory in sys.path if path is None else path:
            stem = os.path.join(os.path.abspath(directory), name.rpartition(".")[2])
            if not is_library(stem):
                record_dependency(stem + ".py")
                record_dependency(os.path.join(stem, "__init__.py"))
        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        if spec.origin is None:  # a directory without __init__.py
            if not any(map(is_library, spec.submodule_search_locations or ())):
                self.names.append(name)
        elif isinstance(spec.loader, SourceFileLoader) and not is_library(spec.origin):
            self.names.append(name)
            spec.loader = _LocalLoader(name, spec.origin, self)
            return spec
        return None


@contextmanager
def load_script(path: Path) -> Iterator[list[DerivationBuilder]]:
    """Run the script at `path`, which may import the modules beside it, and yield its derivations."""
    original_path, arguments, depth = list(sys.path), sys.argv, sys.getrecursionlimit()
    module = ModuleType("__derivation__")
    module.__file__ = str(path)
    get_library_directories()  # it imports modules, which must not go through the finder that asks for it
    finder = _LocalFinder([])
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    sys.path.append(str(path.parent))  # last, so that a script named random.py hides no library
    sys.argv, sys.modules[module.__name__] = [str(path)], module
    try:
        with collect_derivations() as finder.collected:
            _run_source(str(path), module, finder.imported_names)
        yield finder.collected
    finally:
        if finder.imported_names.intersection(sys.modules).difference(finder.names, _TRACKABLE_MODULES):
            mark_untracked()
        sys.setrecursionlimit(depth)
        sys.meta_path.remove(finder)
        sys.path[:], sys.argv = original_path, arguments
        for name in (module.__name__, *finder.names):
            sys.modules.pop(name, None)
