"""Times MT beside its peers and prints Markdown tables. `make bench` builds what this runs."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import long_program
from measure import (
    Command, Failure, Figures, Target, best_figures, best_times, figures_of, is_installed,
    output_of, print_heading, print_row, print_targets, ratio, show, show_time,
)

HERE = Path(__file__).parent
MILLION = "1000000"
LUAS = {"lua5.4": ["lua5.4"], "luajit -joff": ["luajit", "-joff"], "luajit": ["luajit"]}

# Work that is quadratic costs 16 times as much for each unit at the larger size. Caches and
# logarithms account for up to about 4.
GROWTH_SIZES = (4000, 64000)
GROWTH_LIMIT = 5
# Below this many seconds for each unit, fresh pages alone can make such a difference.
GROWTH_FLOOR = 20e-9


@dataclass
class Bench:
    build: Path
    runs: int
    only: list[str]

    def built(self, name: str) -> Path:
        return self.build / "tests/bench" / name

    def mtvm(self, script: Path) -> Command:
        return [self.build / "mtvm", "--fast", script]

    def probe(self, script: str, *arguments: str) -> Command:
        return [self.built("scale/probe"), self.built(f"scale/{script}.mtb"), *arguments]

    def picks(self, part: str, name: str) -> bool:
        return not self.only or part in self.only or name in self.only


def workloads(folder: str) -> list[Path]:
    return sorted((HERE / folder).glob("*.mt"))


def compare(bench: Bench, folder: str, peers: list[str], once: list[str]) -> dict[str, Figures]:
    """Gives how many times as fast MT is, by peer and then by workload."""
    columns = [peer + (" (one run)" if peer in once else "") for peer in peers]
    print_heading(f"{folder.title()}: time, and MT's speed-up", "Workload", "MT", *columns)
    speedups: dict[str, Figures] = {peer: {} for peer in peers}
    for script in workloads(folder):
        if not bench.picks(folder, script.stem):
            continue
        twins: dict[str, Command] = {p: [*LUAS[p], script.with_suffix(".lua")] for p in peers}
        times = best_times({"MT": bench.mtvm(script), **twins}, bench.runs, once)
        for peer in times.keys() & peers:
            speedups[peer][script.stem] = times[peer] / times["MT"]
        print_row(script.stem, show_time(times["MT"]), *(versus(times, peer) for peer in peers))
    print_row("geometric mean", "", *(show(mean_of(speedups[peer])) for peer in peers))
    return speedups


def versus(times: Figures, peer: str) -> str:
    if peer not in times:
        return "skipped"
    return f"{show_time(times[peer])}, {show(ratio(times, peer, 'MT'))}"


def mean_of(speedups: Figures) -> float | None:
    return geometric_mean(speedups.values()) if speedups else None


def speed_targets(
    title: str, speedups: Figures, must: float, goal: float, floor: float
) -> Iterator[Target]:
    yield Target(f"{title}: geometric mean of {len(speedups)}", mean_of(speedups), must, goal)
    worst = min(speedups, key=speedups.__getitem__, default="none")
    yield Target(f"{title}: the lowest ({worst})", speedups.get(worst), floor)


def tasks(bench: Bench) -> Iterator[Target]:
    speedups = compare(bench, "tasks", ["luajit", "lua5.4"], once=["lua5.4"])
    yield from speed_targets("Tasks against `luajit`", speedups["luajit"], 5, 10, 2)


def compute(bench: Bench) -> Iterator[Target]:
    speedups = compare(bench, "compute", list(LUAS), once=[])
    for peer, must, goal, floor in (("lua5.4", 2, 3, 1), ("luajit -joff", 1.2, 2, 0.7)):
        yield from speed_targets(f"Computation against `{peer}`", speedups[peer], must, goal, floor)


def loops(bench: Bench) -> Iterator[Target]:
    times = best_figures({"MT": bench.probe("short_loops", "4000")}, bench.runs)["MT"]
    print_heading("A task's turn in a short loop", "Before `yield`, for x and for y", "Time")
    for statement, seconds in times.items():
        print_row(f"`{statement}`", show_time(seconds))
    yield from ()


def peers(bench: Bench) -> Iterator[Target]:
    twin = HERE / "tasks/bullets.lua"
    commands: dict[str, Command] = {
        "Ruby fibers (one run)": ["ruby", HERE / "peers/bullets.rb"],
        "Lua 5.4 coroutines (one run)": ["lua5.4", twin],
        "LuaJIT coroutines": ["luajit", twin],
        "MT": bench.mtvm(twin.with_suffix(".mt")),
        "C++20 coroutines": [bench.built("peers/coroutines")],
        "C state machine": [bench.built("peers/state_machine")],
    }
    times = best_times(commands, bench.runs, once=[c for c in commands if "one run" in c])
    print_heading("Bullets in other languages", "Engine", "Time", "Against MT's")
    for name in commands:
        print_row(name, show_time(times.get(name)), show(ratio(times, name, "MT")))
    yield from ()


def host(bench: Bench) -> Iterator[Target]:
    def mt_host(workload: str, size: int) -> Command:
        return [bench.built("host/mt_host"), bench.built("host/game.mtb"), workload, str(size)]

    print_heading("Hosts: time for each, and MT's speed-up", "Operation", "MT", *LUAS)
    for title, workload, size, operations, must in (
        ("A native call", "native", 10_000_000, 1, 2),
        ("A call into script", "call", 8_000_000, 1, 2),
        ("A task moving a host struct of doubles", "doubles", 200, 10_000, 5),
        ("A task moving a host struct of floats", "floats", 200, 10_000, 5),
    ):
        commands = {"MT": mt_host(workload, size)}
        for peer, (lua, *flags) in LUAS.items():
            program = bench.built(f"host/{lua}_host")
            commands[peer] = [program, *flags, HERE / "host/game.lua", workload, str(size)]
        totals = best_times(commands, bench.runs)
        times = {name: seconds / size / operations for name, seconds in totals.items()}
        print_row(title, show_time(times["MT"]), *(versus(times, peer) for peer in LUAS))
        fastest = min(times.keys() & LUAS, key=times.__getitem__, default="Lua")
        yield Target(f"{title}, against `{fastest}`", ratio(times, fastest, "MT"), must)

    frames = 2000
    kinds = ("script", "doubles", "floats")
    times = best_times({kind: mt_host(kind, frames) for kind in kinds}, bench.runs)
    print_heading(f"10,000 tasks moving structs for {frames:,} frames", "Fields", "For each move")
    for kind in kinds:
        print_row(kind, show_time(times[kind] / frames / 10_000))
    for kind in kinds[1:]:
        title = f"Time on host structs of {kind}, against script structs"
        yield Target(title, ratio(times, kind, "script"), 1.3, at_most=True)


def memory(bench: Bench) -> Iterator[Target]:
    print_heading("Resident bytes for each of a million tasks", "State", "No handle", "Handle kept")
    for state in ("yielding", "sleeping", "waiting"):
        commands = (bench.probe("memory", MILLION, state, how) for how in ("dropped", "kept"))
        sizes = [figures_of(command)["bytes"] for command in commands]
        print_row(state, *(show(size, "") for size in sizes))
        title = f"Memory for a {state} task, the larger of the two"
        yield Target(title, max(sizes), 160, 112, at_most=True, unit=" B")


def idle(bench: Bench) -> Iterator[Target]:
    states = ("sleeping", "waiting")
    commands = {state: bench.probe("idle", MILLION, state) for state in states}
    best = best_figures({"none": bench.probe("idle", "0", "waiting"), **commands}, bench.runs)
    times = {name: figures["frame"] for name, figures in best.items()}
    print_heading("A frame of 100 running tasks", "A million others", "Time")
    for name, seconds in times.items():
        print_row(name, show_time(seconds))
    for state in states:
        title = f"A frame with a million tasks {state}, against without"
        yield Target(title, ratio(times, state, "none"), 1.2, at_most=True)


def million(bench: Bench) -> Iterator[Target]:
    commands = {size: bench.probe("per_task", size) for size in ("10000", MILLION)}
    few, many = best_figures(commands, bench.runs).values()
    print_heading("Cost for each task", "Operation", "Of 10,000", "Of a million", "Ratio")
    for name in few:
        print_row(name, show_time(few[name]), show_time(many[name]), show(many[name] / few[name]))
        title = f"Cost at a million tasks against 10,000: {name}"
        yield Target(title, many[name] / few[name], 3, at_most=True)


def spikes(bench: Bench) -> Iterator[Target]:
    counts, times = ("frames", "collections"), ("median", "99.9th", "worst")
    title = "Frames of 50,000 tasks making garbage over 200 MB"
    print_heading(title, "Run", *(name.capitalize() for name in counts + times))
    ratios = []
    for run in range(min(bench.runs, 2)):
        got = figures_of(bench.probe("spikes", "50000", "200", "2000"))
        cells = [f"{got[name]:,.0f}" for name in counts] + [show_time(got[name]) for name in times]
        print_row(str(run + 1), *cells)
        ratios.append(got["99.9th"] / got["median"])
    yield Target("99.9th-percentile frame, against the median", min(ratios), 3, 1.5, at_most=True)


def rollback(bench: Bench) -> Iterator[Target]:
    program = [bench.built("scale/rollback"), bench.built("scale/bullet_field.mtb")]
    commands: dict[str, Command] = {
        "10,000": [*program, "10000", "200"], "100,000": [*program, "100000", "40"]
    }
    best = best_figures(commands, bench.runs)
    print_heading("Rollback", "Bullets", "Step", "Save", "Restore", "Step after", "Bytes for each")
    for size, got in best.items():
        times = (show_time(got[name]) for name in ("step", "save", "restore", "after"))
        print_row(size, *times, show(got["bytes"] / int(size.replace(",", "")), ""))
    few, many = best.values()
    for name in ("save", "restore"):
        title = f"Time to {name} 10,000 bullets, against a step"
        yield Target(title, few[name] / few["step"], 20, at_most=True)
        title = f"Time to {name} each bullet, at 100,000 against 10,000"
        yield Target(title, many[name] / few[name] / 10, 3, at_most=True)


def stage(bench: Bench) -> Iterator[Target]:
    program = [bench.built("scale/stage_host"), bench.built("scale/stage_field.mtb")]
    commands: dict[str, Command] = {
        f"{bullets:,}": [*program, str(bullets), "120"] for bullets in (0, 2000, 20_000)
    }
    best = best_figures(commands, bench.runs)
    print_heading("The stage, at 640 by 480", "Bullets", "Hit grid", "Step", "Draw", "Frame")
    for size, got in best.items():
        parts = [got[name] for name in ("grid", "step", "draw")]
        print_row(size, *map(show_time, parts), show_time(sum(parts)))
    title = "Time to step and draw 20,000 bullets, against a 60 Hz frame"
    yield Target(title, 60 * sum(best["20,000"].values()), 1, at_most=True)


def compiling(bench: Bench) -> Iterator[Target]:
    print_heading("Compiling and loading", "Lines", "MT", "luac5.4 -p")
    times = {}
    for lines in (25_000, 100_000):
        script, twin = bench.built(f"long_{lines}.mt"), bench.built(f"long_{lines}.lua")
        script.write_text(long_program.in_mt(lines))
        twin.write_text(long_program.in_lua(lines))
        commands: dict[str, Command] = {
            "MT": bench.mtvm(script), "luac": ["luac5.4", "-p", twin], "check": ["lua5.4", twin]
        }
        got = times[lines] = best_times(commands, 2 * bench.runs, once=["check"], silent=["luac"])
        print_row(f"{lines:,}", show_time(got["MT"]), show_time(got.get("luac")))
    title = "Time to compile and load 100,000 lines, against `luac5.4 -p`"
    yield Target(title, ratio(times[100_000], "MT", "luac"), 2, 1, at_most=True)
    growth = times[100_000]["MT"] / times[25_000]["MT"] / 4
    yield Target("Time for each line, at 100,000 against 25,000", growth, 1.3, at_most=True)


def startup(bench: Bench) -> Iterator[Target]:
    # The line is both MT and Lua.
    script = bench.built("one_line.mt")
    script.write_text('print("hello")\n')
    commands: dict[str, Command] = {"MT": [bench.build / "mtvm", script], "lua": ["lua5.4", script]}
    times = best_times(commands, 100 * bench.runs, clock=time.perf_counter)
    print_heading("A one-line script, by the wall clock", "MT", "lua5.4")
    print_row(show_time(times["MT"]), show_time(times.get("lua")))
    title = "Time for a one-line script, against `lua5.4`"
    yield Target(title, ratio(times, "MT", "lua"), 1, at_most=True)


def growth(bench: Bench) -> Iterator[Target]:
    def time_case(case: str, size: int) -> float:
        return float(output_of(bench.probe("growth", case, str(size)), timeout=4).split()[-1])

    cases = output_of(bench.probe("growth")).splitlines()
    sizes = [f"At {size:,}" for size in GROWTH_SIZES]
    title = f"Of {len(cases)} operations, those whose cost for each unit grows over {GROWTH_LIMIT}x"
    print_heading(title, "Operation", *sizes, "Ratio")
    flagged = 0
    with bench.built("growth.tsv").open("w") as every_time:
        for case in cases:
            try:
                small, large = (time_case(case, size) for size in GROWTH_SIZES)
                # A second look tells noise from growth, where that is in doubt.
                if GROWTH_LIMIT < large / small < 2 * GROWTH_LIMIT:
                    large = min(large, time_case(case, GROWTH_SIZES[1]))
            except Failure as failure:
                flagged += 1
                print_row(f"`{case}`", "", failure.reason, "")
                continue
            cells = show_time(small), show_time(large), show(large / small)
            print(case, *cells, sep="\t", file=every_time)
            if large / small > GROWTH_LIMIT and large > GROWTH_FLOOR:
                flagged += 1
                print_row(f"`{case}`", *cells)
    print(f"\nAll the times are in {bench.built('growth.tsv')}.")
    yield Target("Operations that grow too fast", flagged, 0, at_most=True, unit="")


PARTS: list[Callable[[Bench], Iterator[Target]]] = [
    tasks, compute, loops, peers, host, memory, idle, million, spikes, rollback, stage,
    compiling, startup, growth,
]


def main() -> int:
    names = {part: [part.__name__] for part in PARTS}
    names[tasks] += [script.stem for script in workloads("tasks")]
    names[compute] += [script.stem for script in workloads("compute")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many")
    parser.add_argument("only", nargs="*", help="parts or workloads; all by default")
    bench = Bench(**vars(parser.parse_args()))
    known = [name for group in names.values() for name in group]
    if not set(bench.only) <= set(known):
        parser.error("the parts and workloads are: " + " ".join(known))
    if bench.runs < 1:
        parser.error("--runs takes a number from 1 up")

    for program in ("lua5.4", "luajit", "ruby"):
        if not is_installed([program]):
            print(f"`{program}` is not installed, so it is skipped.")
    targets: list[Target] = []
    status = 0
    for part in PARTS:
        if any(bench.picks(part.__name__, name) for name in names[part]):
            try:
                targets.extend(part(bench))
            except Failure as failure:
                print(f"\n**{part.__name__} failed:** {failure.subject}: {failure.reason}")
                status = 1
    if targets:
        print_targets(targets)
    return status


if __name__ == "__main__":
    sys.exit(main())
