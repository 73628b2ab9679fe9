"""The labels of exercises, which need not be numbers: their chapters, their order, and locations inside them."""

import re


def get_chapter(label: str) -> str:
    """Return the part of `label` before the first full stop, or all of it if there is none."""
    return label.partition(".")[0]


def get_natural_sort_key(label: str) -> list[tuple[int, str]]:
    """Return a sort key for `label` under which 4.9 precedes 4.10."""
    return [
        (len(run.lstrip("0")), run.lstrip("0")) if "0" <= run[0] <= "9" else (10**6, run)
        for run in _RUNS.findall(label)
    ]


def format_claim_location(label: str, display: int | str | None, step: int | None = None) -> str:
    """Return a claim's location on the page, such as `4.9#3 step 2`."""
    suffix = "" if display is None else " prose" if display == 0 else f"#{display}"
    return f"{label}{suffix}{f' step {step}' if step else ''}"


_RUNS = re.compile(r"[0-9]+|[^0-9]+")
