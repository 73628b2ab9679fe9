"""A script as pytest sees it: an item for each claim, under the same gate as the command."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from checker.audit.discovery import find_derivations_root, find_scripts, is_script_name
from checker.audit.gate import Gate
from checker.audit.labels import format_claim_location
from checker.audit.projects import creates_derivation, imports_checker
from checker.diagnostics import Diagnostic, Location, Status
from checker.diagnostics.paths import format_path
from checker.ir.errors import ClaimError
from checker.runner.exceptions import diagnose_exception
from checker.settings import Settings, UsageError, load_settings
lazy from checker.audit.loading import load_script
lazy from checker.audit.scripts import diagnose_empty_derivation
lazy from checker.audit.verification import verify_claim
lazy from checker.language.derivation import DerivationBuilder
lazy from checker.report.console import escape_control_characters, format_plain_line
lazy from checker.report.diagnostics import diagnose_claim
lazy from checker.report.terminal import format_failure


@cache
def _load_settings(config: pytest.Config) -> Settings:
    overrides = {key: value for key in ("strict", "require") if (value := config.getoption(f"checker_{key}"))}
    try:
        return replace(load_settings(config.invocation_params.dir), **overrides)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None


@cache
def _list_scripts(root: Path, settings: Settings) -> frozenset[Path]:
    is_ours = root == settings.derivations or imports_checker(root)
    return frozenset(script.path for script in find_scripts([root], settings) if is_ours)


def is_script(path: Path, config: pytest.Config) -> bool:
    """Return whether `check all` would run `path`, or it creates a `Derivation` under a path given to pytest."""
    settings = _load_settings(config)
    root = find_derivations_root(path.parent, settings)
    # A whole project may lie under a directory that happens to be named `derivations`.
    if root and (root == settings.derivations or root.is_relative_to(config.rootpath)):
        return path in _list_scripts(root, settings)
    is_requested = config.args_source != pytest.Config.ArgsSource.INVOCATION_DIR
    return is_requested and is_script_name(path.name) and creates_derivation(path)


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        try:
            with load_script(self.path) as derivations:
                failures = [
                    failure
                    for derivation in derivations
                    if (failure := diagnose_empty_derivation(derivation, self.path))
                ]
        except (Exception, SystemExit) as error:
            failures = [diagnose_exception(error, self.path)]
        if failures:
            raise self.CollectError("\n".join(format_plain_line(format_failure(failure)) for failure in failures))
        gate = Gate.from_settings(_load_settings(self.config))
        seen: Counter[str] = Counter()
        for derivation in derivations:
            for index, assertion in enumerate(derivation.assertions):
                # -k accepts neither # nor a space, and --lf drops an item whose name has a bracket.
                name = escape_control_characters(format_claim_location(derivation.label, assertion.at, assertion.step))
                name = re.sub(r"[# \[\]]", "-", name).replace("::", ":")
                seen[name] += 1
                name += f"-claim-{seen[name]}" if seen[name] > 1 else ""
                yield ClaimItem.from_parent(self, name=name, derivation=derivation, index=index, gate=gate)


class ClaimItem(pytest.Item):
    def __init__(self, *, derivation: DerivationBuilder, index: int, gate: Gate, **node: Any) -> None:
        super().__init__(**node)
        self.derivation, self.index, self.gate = derivation, index, gate
        self.line = derivation.assertions[index].line
        self.funcargs: dict[str, object] = {}  # some plugins fail on an item without this attribute
        self.extra_keyword_matches.add(derivation.title)

    def runtest(self) -> None:
        """A confirmed erratum is a strict expected failure: one whose printed form holds fails."""
        try:
            claim = verify_claim(self.derivation, self.index)
        except ClaimError as error:
            failure = Diagnostic(Location(format_path(self.path), self.line), str(error))
            raise pytest.fail.Exception(format_plain_line(format_failure(failure)), pytrace=False) from None
        diagnostic = diagnose_claim("", format_path(self.path), self.derivation.label, claim, self.gate)
        self.user_properties.append(("verdict", claim.result.verdict.value))
        if diagnostic.status == Status.EXPECTED:
            pytest.xfail(escape_control_characters(diagnostic.message))
        if diagnostic.status == Status.FAILED:
            lines = (f"{diagnostic.location}: {diagnostic.message}", *diagnostic.detail.split("\n"))
            pytest.fail("\n".join(map(escape_control_characters, lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"claim {self.name}"
