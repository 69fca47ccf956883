"""The rows of the results, their verdicts, and their tables in Markdown."""

from collections.abc import Callable
from typing import NamedTuple

MOST_GROWTH = 2
LEAST_LEAD_ON_MOTO = 2


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(seconds * scale)} {unit}"


def rate(per_second):
    return f"{number(per_second)}/s"


def size(byte_count):
    return f"{number(byte_count / 2**20)} MiB"


class Target(NamedTuple):
    bound: float | None  # None where the ratio is only shown.
    is_upper: bool = False
    is_speedup: bool = False  # The ratio is the baseline's time over ours.


def at_most(bound):
    return Target(bound, is_upper=True)


def at_least(bound):
    return Target(bound)


def faster(bound):
    return Target(bound, is_speedup=True)


class Row(NamedTuple):
    work: str
    show: Callable[[float], str]
    figure: float
    baseline_name: str = ""
    baseline: float | None = None
    target: Target | None = None

    HEADER = ("Work", "gluepot", "Compared with", "Ratio", "Target", "Result")

    def cells(self):
        cells = [self.work, self.show(self.figure)]
        if self.baseline is None:
            return [*cells, "", "", "", ""]
        bound, is_upper, is_speedup = self.target or Target(None)
        ratio = self.baseline / self.figure if is_speedup else self.figure / self.baseline
        cells += [f"{self.show(self.baseline)} ({self.baseline_name})", f"{number(ratio)}x" + " faster" * is_speedup]
        if bound is None:
            return [*cells, "", ""]
        met = ratio <= bound if is_upper else ratio >= bound
        return [*cells, f"{'≤' if is_upper else '≥'} {number(bound)}x", "met" if met else "MISSED"]


class LoadRow(NamedTuple):
    config: str
    schema: str
    calls: int
    per_second: float
    p50: float
    p99: float
    cpu: float | None
    errors: int

    HEADER = ("ghz config", "Schema by", "Rate", "p50", "p99", "Server CPU per call", "Errors")

    def cells(self):
        times = [duration(seconds) if seconds else "" for seconds in (self.p50, self.p99, self.cpu)]
        return [self.config, self.schema, rate(self.per_second), *times, str(self.errors)]


class Growth(NamedTuple):
    """Seconds on the usual catalog, and on the one ten times its size."""

    usual: float
    tenfold: float

    @property
    def ratio(self):
        return self.tenfold / self.usual


def _growth_cell(ratio, work_grows):
    return f"{number(ratio)}x" + (" (with its work)" if work_grows else " GROWS" if ratio > MOST_GROWTH else "")


class OperationRow(NamedTuple):
    name: str
    work_grows: bool
    json: Growth
    grpc: Growth
    moto: float | None

    HEADER = ("Operation", "JSON", "at 10x", "gRPC", "at 10x", "Growth", "moto", "Faster by")

    def cells(self):
        growth = _growth_cell(max(self.json.ratio, self.grpc.ratio), self.work_grows)
        cells = [self.name, *map(duration, (*self.json, *self.grpc)), growth]
        if self.moto is None:
            return [*cells, "", ""]
        lead = self.moto / self.json.usual
        return [*cells, duration(self.moto), f"{number(lead)}x" + " MISSED" * (lead < LEAST_LEAD_ON_MOTO)]


class ClientRow(NamedTuple):
    name: str
    work_grows: bool
    seconds: Growth

    HEADER = ("Command or method", "Time", "at 10x", "Growth")

    def cells(self):
        return [f"`{self.name}`", *map(duration, self.seconds), _growth_cell(self.seconds.ratio, self.work_grows)]


def tables(rows, *kinds):
    """One for each of these kinds of row, padded so that it reads on a terminal too."""
    groups = ([row for row in rows if isinstance(row, kind)] for kind in kinds)
    return "\n\n".join(_table([group[0].HEADER, *(row.cells() for row in group)]) for group in groups if group)


def sections(rows_by_subject: dict[str, list[Row | LoadRow]]) -> str:
    """A heading and a table for each subject that has rows."""
    return "\n\n".join(
        f"### {subject}\n\n{tables(rows, Row, LoadRow)}" for subject, rows in rows_by_subject.items() if rows
    )


def _table(lines):
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in lines)
