"""Measure `check notes` on a directory of documents, in one process and with no cache."""

import json
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.notes import corpus, known_errors
from benchmarks.notes.corpus import REPORTED, LocatedStep, classify_step, convert_to_json, format_shares
from benchmarks.notes.injection import inject_errors

type Rows = list[dict[str, Any]]


def print_suppressions(steps: Iterable[LocatedStep], heading: str) -> None:
    """Print for each suppression rule how many of `steps` it lowered, and for how many it was the only one."""
    rule_lists = [step.record.suppressed_by for step in steps]
    sole_counts = Counter(rules[0] for rules in rule_lists if len(rules) == 1)
    counts = Counter(rule for rules in rule_lists for rule in rules).most_common()
    print(f"{heading} (alone/all):", ", ".join(f"{rule} {sole_counts[rule]}/{count}" for rule, count in counts))


def print_step(step: LocatedStep, label: str) -> None:
    print(f"{step.file}:{step.record.line}: {label} [{step.record.code}] {step.record.written[:160]}", flush=True)


def measure_injections(steps: Sequence[LocatedStep], args: Namespace) -> Rows:
    mutants = [injection.mutant for injection in inject_errors(steps, args.inject, args.seed) if injection.mutant]
    for mutant in mutants:
        if classify_step(mutant.record) == "confirmed":
            print_step(mutant, "injected error confirmed")
    print("Injected errors", format_shares(Counter(classify_step(mutant.record) for mutant in mutants)))
    print_suppressions(mutants, "Injected errors suppressed")
    return [{**convert_to_json(mutant), "injected": True} for mutant in mutants]


def measure_steps(args: Namespace) -> Rows:
    steps: list[LocatedStep] = []
    start_time = time.process_time()
    for root in corpus.sample_items(corpus.find_roots(args.path), args.sample, args.seed):
        steps += corpus.check_root(root)
    for step in steps:
        if step.record.verdict == "refuted":
            print_step(step, "refuted")
    directories = dict.fromkeys(step.root.directory for step in steps)
    for directory in directories if len(directories) > 1 else ():
        counts = Counter(classify_step(step.record) for step in steps if step.root.directory == directory)
        print(directory.name, format_shares(counts))
    print("Steps", format_shares(Counter(classify_step(step.record) for step in steps)))
    print("Codes:", dict(Counter(str(step.record.code) for step in steps if step.record.code).most_common()))
    print_suppressions(steps, "Suppressed")
    print(f"CPU time: {time.process_time() - start_time:.1f} s", flush=True)
    rows = list(map(convert_to_json, steps))
    if args.errata:
        rows += report_known_errors(known_errors.match_errata(args.errata, args.path, steps))
    return rows + (measure_injections(steps, args) if args.inject else [])


def report_known_errors(errors: Iterable[known_errors.KnownError]) -> Rows:
    collected = list(errors)
    for outcome in (*REPORTED, "missed"):
        print(f"{outcome}:", " ".join(error.name for error in collected if error.outcome == outcome))
    print("Real errors", format_shares(Counter(error.outcome for error in collected), (*REPORTED, "missed")))
    print_suppressions((step for error in collected for step in error.steps), "Steps at real errors suppressed")
    return [{**convert_to_json(step), "error": error.name} for error in collected for step in error.steps]


def measure_errors(args: Namespace) -> Rows:
    labels = corpus.sample_items(known_errors.read_labels(args.path), args.sample, args.seed)
    return report_known_errors(known_errors.check_label(args.path.resolve(), label) for label in labels)


def parse_arguments() -> Namespace:
    parser = ArgumentParser("python -m benchmarks.notes", description=__doc__)
    commands = parser.add_subparsers(required=True)
    steps = commands.add_parser("steps", help="the share of each verdict, and each refutation")
    steps.add_argument("path", type=Path, help="a document, or a directory of them with an optional sources.json")
    steps.add_argument("--inject", type=int, default=0, metavar="N", help="then inject errors into N confirmed steps")
    steps.add_argument("--errata", type=Path, metavar="FILE", help="an errata report on the document, to compare with")
    steps.set_defaults(measure=measure_steps)
    errors = commands.add_parser("errors", help="the share of labelled real errors that are reported")
    errors.add_argument("path", type=Path, help="a directory with a labels.jsonl")
    errors.set_defaults(measure=measure_errors)
    for command in (steps, errors):
        command.add_argument("--sample", type=int, metavar="N", help="use only N of the documents")
        command.add_argument("--seed", type=int, default=0)
        command.add_argument("--json", type=Path, metavar="FILE", help="write each step that was measured")
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_arguments()
    measured_rows = arguments.measure(arguments)
    if arguments.json:
        arguments.json.write_text(json.dumps(measured_rows, indent=1))
