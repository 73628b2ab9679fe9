"""Restates a counterexample without the symbols that `Outcomes`, `Joint` and the engine introduce."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from checker.audit.preamble import collect_models
from checker.ir.results import RestatedPoint, Result
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols

_ONLY_ONES = re.compile(r"\[*1(?:\]*, \[*1)*\]*")


def restate_counterexample(result: Result, terms: Sequence[Term]) -> Result:
    """Return `result` with the `restated` point of its counterexample, which is about the claim made of `terms`."""
    counterexample = result.counterexample
    if counterexample is None:
        return result
    models = collect_models(*terms)
    table_labels = {name: label for model in models for name, label in model.table_labels}
    sized_variables = {name: variable for model in models for name, variable in model.sized_variables}
    values = dict(counterexample.point)
    constants = [variable for name, variable in sized_variables.items() if variable and values.get(name) == "1"]
    point = []
    for name, value in counterexample.point:
        base, bracket, indices = name.partition("[")
        if base in table_labels and not _ONLY_ONES.fullmatch(value):
            point.append((table_labels[base] + bracket + indices, value))
        elif base not in table_labels and name not in sized_variables and name not in constants:
            point.append((name, value))
    template = "the variables {} each take a single value" if constants[1:] else "the variable {} takes a single value"
    constants_note = template.format(", ".join(constants)) if constants else ""
    restated = RestatedPoint(tuple(point), constants_note, _find_primed_copies(values, terms))
    return replace(result, counterexample=replace(counterexample, restated=restated))


def _find_primed_copies(names: Iterable[str], terms: Sequence[Term]) -> tuple[tuple[str, str], ...]:
    """Pair each of `names` that is a symbol of `terms` with primes added with that symbol. Return none if ambiguous."""
    own_names = {symbol.declaration.name for symbol in collect_symbols(*terms)}
    copies = []
    for name in names:
        base, bracket, indices = name.partition("[")
        if base.endswith("'") and base not in own_names:
            originals = [own for own in own_names if own.rstrip("'") == base.rstrip("'")]
            if len(originals) != 1:
                return ()
            copies.append((name, originals[0] + bracket + indices))
    return tuple(copies)
