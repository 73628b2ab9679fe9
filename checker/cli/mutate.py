"""`check mutate`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, cast

from checker.audit.gate import iter_exercises
from checker.audit.labels import format_claim_location
from checker.audit.mutation_records import MutatedClaim, MutatedExercise
from checker.audit.records import ScriptRecord
from checker.audit.selection import Selection
from checker.cli import audit, options, output
from checker.diagnostics import ExitCode
from checker.ir.results import Verdict
from checker.report import terminal
from checker.report.console import Line, format_count, print_lines
from checker.report.findings import Detail, format_breakdown
from checker.settings import Settings, UsageError

ClaimRow = tuple[ScriptRecord, str, MutatedClaim]  # with the exercise's label

_SURVIVOR_DESCRIPTIONS = {
    Verdict.PROVED: "proved to hold as well",
    Verdict.NUMERIC: "held at every point tried",
    Verdict.UNDECIDED: "undecided",
}


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "mutate",
        help="show that claims can fail, by making small wrong edits to them",
        usage="check mutate [all | chapter N... | exercise LABEL... | PATH...] [options]",
    )
    parser.add_argument("what", nargs="*", help="what to mutate (all)")
    parser.add_argument("--mutants", type=int, default=10, metavar="N", help="for each claim (10)")
    options.add_source_option(parser)
    options.add_json_option(parser)
    options.add_run_options(parser)
    parser.set_defaults(run=_run_mutate)


def _run_mutate(args: Namespace, settings: Settings) -> int:
    if args.mutants < 1:
        raise UsageError(f"--mutants must be a whole number above 0, but is {args.mutants}.")
    paths: list[str]
    match args.what:
        case ["chapter" | "exercise" as unit]:
            raise UsageError(f"Say which {unit} to mutate.")
        case ["chapter" | "exercise" as unit, *names]:
            selection, paths = Selection(unit, tuple(names), args.source), []
        case _:
            selection, paths = Selection(source=args.source), [] if args.what == ["all"] else args.what
    scripts, description = audit.locate_scripts(paths, selection, settings)
    records, _ = audit.collect_records(
        "checker.audit.mutation:mutate_script", scripts, selection, settings, args.mutants
    )
    claim_rows = [(s, e.label, claim) for s, e in iter_exercises(records) for claim in cast(MutatedExercise, e).mutated]
    code, conclusion = _get_conclusion(records, [claim for _, _, claim in claim_rows])
    if args.json:
        claims = [{"source": s.source, "exercise": label, "file": s.file, **asdict(c)} for s, label, c in claim_rows]
        output.write_json(args.json, {"format": 1, "exit_code": code, "claims": claims})
    if not output.is_quiet(args):
        print_lines(
            [Line(body=f"Mutated {format_count(len(records), 'script')} from {description}", style="dim"), Line()]
        )
        print_lines([*_format_claims(claim_rows, settings.verbose), *terminal.format_failures(records)])
        print_lines(terminal.format_footer(_format_totals([claim for _, _, claim in claim_rows]), conclusion))
    return code


def _get_conclusion(records: Sequence[ScriptRecord], claims: Sequence[MutatedClaim]) -> tuple[ExitCode, Detail]:
    if broken := sum(bool(record.failures) for record in records):
        return ExitCode.BROKEN, ("Broken", f"{format_count(broken, 'script')} could not be mutated.")
    if not any(claim.holds for claim in claims):
        return ExitCode.BROKEN, ("Broken", "there is no claim that holds, so nothing to mutate.")
    if failure_reasons := Counter(claim.failure_reason for claim in claims if claim.failure_reason):
        return ExitCode.FAILED, (
            "Failed",
            "; ".join(f"{reason} ({format_count(n, 'claim')})" for reason, n in failure_reasons.items()),
        )
    return ExitCode.PASSED, ("Passed", "each claim that was mutated can fail.")


def _format_claims(claim_rows: Sequence[ClaimRow], verbose: bool) -> Iterator[Line]:
    for script, label, claim in claim_rows:
        mutant_count = claim.killed + len(claim.survivors)
        if claim.failure_reason or claim.survivors or verbose or not mutant_count:
            score = (
                f"{claim.killed} of {format_count(mutant_count, 'mutant')} refuted"
                if mutant_count
                else "no edit applies"
            )
            status = claim.failure_reason or (score if claim.holds else "does not hold, so not mutated")
            description = (f"{format_claim_location(label, claim.display, claim.step)}  ", "bold")
            yield Line(
                (
                    description,
                    (f"{status}  ", "bold red" if claim.failure_reason else ""),
                    (f"{script.file}:{claim.line}", "dim"),
                )
            )
            yield from terminal.format_details([("claim", claim.formula)])
            yield from terminal.format_details(("survives", f"{s.edit} ({s.verdict})") for s in claim.survivors)
            reasons = dict.fromkeys(survivor.reason for survivor in claim.survivors if survivor.reason)
            yield from terminal.format_details(("undecided as", reason) for reason in reasons)
            yield Line()


def _format_totals(claims: Sequence[MutatedClaim]) -> Iterator[Detail]:
    categories = Counter("mutated" if c.killed or c.survivors else "bare" if c.holds else "false" for c in claims)
    descriptions = {"mutated": "mutated", "bare": "to which no edit applies", "false": "not holding"}
    yield format_count(len(claims), "claim"), format_breakdown(categories, descriptions)
    verdicts = Counter(survivor.verdict for claim in claims for survivor in claim.survivors)
    verdicts[Verdict.REFUTED] = sum(claim.killed for claim in claims)
    if verdicts.total():
        yield (
            format_count(verdicts.total(), "mutant"),
            format_breakdown(verdicts, {Verdict.REFUTED: "refuted", **_SURVIVOR_DESCRIPTIONS}),
        )
