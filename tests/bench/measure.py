"""Runs and times commands, and prints the results as Markdown."""

import os
import resource
import shutil
import subprocess
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

Command = Sequence[str | os.PathLike[str]]
Figures = dict[str, float]


@dataclass
class Failure(Exception):
    """A command failed, took too long or gave the wrong output."""

    subject: str
    reason: str


def output_of(command: Command, timeout: float = 120) -> str:
    shown = " ".join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise Failure(shown, f"not done after {timeout:g} s") from None
    if done.returncode != 0:
        raise Failure(shown, f"status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def processor_time() -> float:
    """Seconds used by the commands that have ended. Other processes do not count."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def is_installed(command: Command) -> bool:
    return shutil.which(command[0]) is not None


def best_times(
    commands: dict[str, Command],
    runs: int,
    once: Collection[str] = (),
    silent: Collection[str] = (),
    clock: Callable[[], float] = processor_time,
) -> Figures:
    """Runs in turn those that are installed. All but the silent must print the same."""
    times: Figures = {}
    outputs: set[tuple[str, str]] = set()
    for run in range(runs):
        for name, command in commands.items():
            if not is_installed(command) or (run > 0 and name in once):
                continue
            start = clock()
            output = output_of(command)
            seconds = clock() - start
            times[name] = min(seconds, times.get(name, seconds))
            if name not in silent:
                outputs.add((name, output))
    if len({output for _, output in outputs}) > 1:
        raise Failure("the outputs differ", str(sorted(outputs)))
    return times


def figures_of(command: Command) -> Figures:
    """Reads the lines of a script that measures itself: a name, and then a number."""
    lines = (line.rpartition(" ") for line in output_of(command).splitlines())
    return {name: float(number) for name, _, number in lines}


def best_figures(commands: dict[str, Command], runs: int) -> dict[str, Figures]:
    best: dict[str, Figures] = {name: {} for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            for key, number in figures_of(command).items():
                best[name][key] = min(number, best[name].get(key, number))
    return best


def ratio(times: Figures, top: str, bottom: str) -> float | None:
    return times[top] / times[bottom] if top in times and bottom in times else None


def show(number: float | None, unit: str = "x") -> str:
    if number is None:
        return "skipped"
    digits = 0 if number >= 100 or isinstance(number, int) else 1 if number >= 10 else 2
    return f"{number:,.{digits}f}{unit}"


def show_time(seconds: float | None) -> str:
    if seconds is None:
        return "skipped"
    for scale, unit in ((1, " s"), (1e3, " ms"), (1e6, " µs")):
        if seconds * scale >= 1:
            return show(seconds * scale, unit)
    return show(seconds * 1e9, " ns")


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


@dataclass
class Target:
    measure: str
    value: float | None
    must: float
    goal: float | None = None
    at_most: bool = False
    unit: str = "x"

    def verdict(self) -> str:
        if self.value is None:
            return "skipped"
        sign = -1 if self.at_most else 1
        if self.goal is not None and sign * self.value >= sign * self.goal:
            return "met, and the goal"
        return "met" if sign * self.value >= sign * self.must else "**missed**"

    def bound(self, limit: float | None) -> str:
        return "" if limit is None else f"{'≤' if self.at_most else '≥'} {limit:g}{self.unit}"


def print_targets(targets: Sequence[Target]) -> None:
    print_heading("Targets", "Measure", "Result", "Must reach", "Goal", "Verdict")
    for t in targets:
        print_row(t.measure, show(t.value, t.unit), t.bound(t.must), t.bound(t.goal), t.verdict())
