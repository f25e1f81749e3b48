"""Prints the tables of docs/performance.md. Start it with `run`, which installs and builds what it needs."""

import argparse
import math
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from instructions import instructions
from marking import class_seconds, slowest_check
from measure import Bench, Counted, Figures, Problem, game_peer, in_turns, run

Row = list[str]
Wanted = Callable[[str], bool]

MILLION, BILLION = 10**6, 10**9
BASELINE_SAMPLES = 20 * MILLION
# A child's peak memory starts from that of this process, so less than this cannot be measured.
LEAST_MEGABYTES = 20
BOARD = Problem("monopoly", 120)
HAS_AVX512 = "avx512f" in Path("/proc/cpuinfo").read_text()

# The name, the problem, the greatest ratio to the fastest peer that is aimed for, and the peers.
SOLVING = [
    ("Monopoly in fractions", Problem("monopoly", 120, "fractions"), 0.5, ["FLINT", "Storm"]),
    ("300 dense states in fractions", Problem("dense", 300, "fractions"), 0.8, ["FLINT"]),
    ("2,000 dense states", Problem("dense", 2000), 0.9, ["LAPACK", "QuantEcon"]),
    ("Line of 1e6 states", Problem("line", MILLION), 0.3, ["SuperLU"]),
    ("Grid of 1e6 states", Problem("grid", MILLION), 0.35, ["PARDISO", "SuperLU"]),
    ("Tandem queue of 1e6 states", Problem("tandem", MILLION), 0.35, ["PARDISO", "SuperLU"]),
    ("1e6 states, 5 random successors", Problem("random", MILLION), 0.7, ["SciPy power iteration"]),
]
# The name, longrun's model, the C++ baseline, and the least speed-up that is aimed for.
GAMES = [
    ("Pig, hold at 20", "pig", "pig", 35),
    ("Monopoly, independent draws", "monopoly", "monopoly independent", 28 if HAS_AVX512 else 16),
    ("Monopoly, cycled decks", "monopoly --deck cycled", "monopoly cycled", 16 if HAS_AVX512 else 10),
]
# The name, the game with longrun's options, the peer, its job in games.py, and the greatest ratio aimed for.
RISK = "risk.py --set attackers=30 --set defenders=30"
SOLVED_PROGRAMS = [
    ("A game of Pig", "pig_game.py", "Storm", "storm", 1),
    ("A game of Pig in fractions", "pig_game.py --fractions", "Storm, exact", "storm_exact", 1),
    ("Risk, 30 against 30", RISK, "icepool, as a chain", "icepool_chain", 0.1),
    ("Risk, 30 against 30", RISK, "icepool, for 59 rounds", "icepool_rounds", 0.1),
]
# The name, the game, its function, CPython's number of trials, and the least speed-up that is aimed for.
SIMULATED_PROGRAMS = [
    ("A turn of Pig", "pig_turn.py", "turn_score", 500_000, 10),
    ("Craps", "craps.py", "shooter_wins", 300_000, 10),
    ("Risk, 10 against 10", "risk.py", "battle", 30_000, 5),
]
# The name, the file's layout, and the peer.
FITTING = [
    ("One sequence of 1e7 states", "series", "PyDTMC"),
    ("One sequence of 1e7 states", "series", "QuantEcon"),
    ("A shuffled panel of 1e7 rows", "panel", "pandas"),
]
SHARED_SOLVES = [("dense", 2000), ("grid", MILLION), ("tandem", MILLION), ("random", MILLION)]
# How many times the method's arithmetic grows with ten times the states.
GROWTH = {"dense": 1000, "line": 10, "grid": 32, "tandem": 32, "random": 10}


def duration(seconds: float) -> str:
    units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    scale, unit = next((pair for pair in units if seconds >= 0.9995 * pair[0]), units[-1])
    return f"{seconds / scale:.3g} {unit}"


def memory(megabytes: float) -> str:
    return f"{megabytes:,.0f} MB" if megabytes >= LEAST_MEGABYTES else f"< {LEAST_MEGABYTES} MB"


def cells(figures: Figures) -> Row:
    error = "exact" if figures.error == 0 else f"{figures.error:.0e}"
    return [duration(figures.seconds), memory(figures.megabytes), error]


def against(aim: str, is_met: bool) -> str:
    return aim if is_met else f"{aim}, **missed**"


def solving(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Solving", "longrun", "Memory", "Error", "Peer", "Time", "Memory", "Error", "Ratio", "Aim"]
    for name, problem, aim, peers in (row for row in SOLVING if wanted(row[0])):
        ours, others = bench.race(problem, peers)
        for place, (peer, theirs) in enumerate(sorted(others.items(), key=lambda item: item[1])):
            ratio = ours.seconds / theirs.seconds
            own = [name, *cells(ours)] if place == 0 else [""] * 4
            goal = against(f"≤ {aim}", ratio <= aim) if place == 0 else ""
            yield [*own, peer, *cells(theirs), f"{ratio:.3f}" if ratio < 0.1 else f"{ratio:.2f}", goal]


def per_sample(figures: Figures, counts: list[float], shares: list[float]) -> Figures:
    """The error is the largest of any outcome's share. Outcomes that cannot occur are left out."""
    samples = sum(counts)
    pairs = zip([count for count in counts if count], [share for share in shares if share], strict=True)
    error = max(abs(count / samples - share) for count, share in pairs)
    return Figures(figures.seconds / samples, figures.megabytes, error)


def simulating(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    def race(name: str, model: list[object], peer: str, play: Callable[[], Counted], aim: int) -> Row:
        shares = bench.exact_shares([*model, "--seed", 1] if "cycled" in model else model)
        best = in_turns(partial(bench.simulate, model, BILLION), play)
        ours, theirs = (per_sample(figures, counts, shares) for figures, counts in best)
        gain = theirs.seconds / ours.seconds
        return [name, *cells(ours), peer, *cells(theirs), f"{gain:.1f}", against(f"≥ {aim}", gain >= aim)]

    yield ["Simulating", "longrun", "Memory", "Error", "Peer", "Time", "Memory", "Error", "Speed-up", "Aim"]
    for name, model, baseline, aim in (game for game in GAMES if wanted(game[0])):
        yield race(name, [*model.split()], "C++", partial(bench.baseline, baseline, BASELINE_SAMPLES), aim)
    if wanted(name := "120-state chain from a file"):
        chain: list[object] = ["chain", bench.files(BOARD).with_suffix(".tra")]
        yield race(name, chain, "QuantEcon", partial(bench.quantecon_path, BOARD, BASELINE_SAMPLES), 10)


def solving_programs(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Solving a program", "longrun", "Memory", "Peer", "Time", "Memory", "Ratio", "Aim"]
    for name, command, peer, job, aim in (row for row in SOLVED_PROGRAMS if wanted(row[0])):
        rounds = [(bench.program("solve", *command.split()), game_peer(job)) for _ in range(3)]
        ours, facts = min((own for own, _ in rounds), key=lambda own: own[0])
        theirs, answer = min(other for _, other in rounds)
        # Storm's floats are right to six digits.
        if not math.isclose(facts["mean"], answer, rel_tol=1e-6):
            raise SystemExit(f"error: {name}: longrun has {facts['mean']}, and {peer} has {answer}")
        ratio = ours.seconds / theirs.seconds
        goal = against(f"≤ {aim}", ratio <= aim)
        yield [name, *cells(ours)[:2], peer, *cells(theirs)[:2], f"{ratio:.2g}", goal]


def simulating_programs(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Simulating a program", "longrun", "CPython", "Speed-up", "Aim"]
    for name, game, function, trials, aim in (row for row in SIMULATED_PROGRAMS if wanted(row[0])):
        ours = theirs = math.inf
        for _ in range(3):
            figures, _ = bench.program("simulate", game, "--function", function, "-n", 10 * trials)
            ours = min(ours, figures.seconds / (10 * trials))
            theirs = min(theirs, bench.cpython(game, f"{function}()", trials).seconds)
        gain = theirs / ours
        yield [name, duration(ours), duration(theirs), f"{gain:.1f}", against(f"≥ {aim}", gain >= aim)]


def fitting(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Fitting", "longrun", "Memory", "Peer", "Time", "Memory", "Difference", "Speed-up", "Aim"]
    for name, layout, peer in (row for row in FITTING if wanted(row[0])):
        file = bench.observations(layout, 10 * MILLION)
        rounds = [(bench.fit(file), bench.peer_fit(file, peer)) for _ in range(2)]
        ours, estimates = min(mine for mine, _ in rounds)
        theirs, others = min(other for _, other in rounds)
        difference = max(abs(one - other) for one, other in zip(estimates, others, strict=True))
        gain = theirs.seconds / ours.seconds
        own = [name, duration(ours.seconds), memory(ours.megabytes)]
        rival = [peer, duration(theirs.seconds), memory(theirs.megabytes)]
        yield [*own, *rival, f"{difference:.0e}", f"{gain:.1f}", against("≥ 10", gain >= 10)]


def whole_runs(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Whole runs", "Measured", "Aim"]
    for model in ("pig", "monopoly"):
        if wanted(name := f"Two threads against one, 1e9 samples of `{model}`"):
            best = in_turns(*(partial(bench.simulate, [model], BILLION, threads) for threads in (1, 2)))
            one, two = (figures.seconds for figures, _ in best)
            yield [name, f"{one / two:.2f} times", against("≥ 1.7", one / two >= 1.7)]
    for workload, states in SHARED_SOLVES:
        if wanted(name := f"Two threads against one, {workload} chain of {states:,} states"):
            rounds = [[bench.on_threads(Problem(workload, states), n) for n in (1, 2)] for _ in range(3)]
            if len({digest for solves in rounds for _, digest in solves}) > 1:
                raise SystemExit(f"error: {name}: the digits differ")
            one, two = (min(solves)[0] for solves in zip(*rounds))
            yield [name, f"{one / two:.2f} times", against("≥ 1.5", one / two >= 1.5)]
    if wanted(name := "`compare monopoly` with its defaults"):
        seconds = min(run(bench.longrun, "compare", "monopoly", "--seed", 1)[0].seconds for _ in range(5))
        yield [name, duration(seconds), against("≤ 100 ms", seconds <= 0.1)]
    if wanted(name := "Reading 5e6 transitions"):
        seconds = bench.solution(Problem("random", MILLION)).read_seconds
        yield [name, duration(seconds), against("≤ 1 s", seconds <= 1)]


def marking(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Monopoly tables", "CPU time", "Aim"]
    jobs = [
        ("A correct table, under its slowest option", partial(slowest_check, is_bent=False), 1),
        ("A table that no known mistake fits, likewise", partial(slowest_check, is_bent=True), 1),
        ("A class of 1,000, all correct", partial(class_seconds, with_mistakes=False), 15),
        ("A class of 1,000, a quarter wrong", partial(class_seconds, with_mistakes=True), 15),
    ]
    for name, job, aim in (row for row in jobs if wanted(row[0])):
        seconds = job(bench)
        yield [name, duration(seconds), against(f"≤ {aim} s", seconds <= aim)]


def scaling(bench: Bench, wanted: Wanted) -> Iterator[Row]:
    yield ["Scaling", "Method", "Time", "Growth", "Arithmetic grows", "Memory", "Growth"]
    larger = [problem for _, problem, _, _ in SOLVING if problem.numbers == "floats"]
    for large in larger + [Problem("random", 10 * MILLION)] * ("HUGE" in os.environ):
        small = Problem(large.workload, large.states // 10)
        if wanted(name := f"{large.workload.capitalize()}, {small.states:,} to {large.states:,} states"):
            before, after = bench.solution(small).figures, bench.solution(large).figures
            yield [
                name,
                bench.solution(large).method.partition(" (")[0],
                f"{duration(before.seconds)} to {duration(after.seconds)}",
                f"{after.seconds / before.seconds:.0f}",
                f"{GROWTH[large.workload]:,}",
                f"{memory(before.megabytes)} to {memory(after.megabytes)}",
                f"{after.megabytes / before.megabytes:.1f}" if before.megabytes >= LEAST_MEGABYTES else "",
            ]


def print_table(header: Row, rows: Iterable[Row]) -> None:
    """Prints each row as it is measured, and nothing if there is none."""
    for count, row in enumerate(rows):
        lines = [row] if count else [header, ["---"] * len(header), row]
        print("\n" * (count == 0) + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def machine() -> str:
    facts = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    model = next(
        (value.strip() for key, _, value in facts if key.strip() == "model name"), "An unnamed processor"
    )
    packages = Path(__file__).with_name("requirements.txt").read_text().split()
    return f"{model}, {os.cpu_count()} cores; {', '.join(packages).replace('==', ' ')}."


def main() -> None:
    parser = argparse.ArgumentParser("benches/peers/run", description="Measures longrun beside its peers.")
    parser.add_argument("--longrun", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--scratch", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("words", nargs="*", help="only the rows or tables whose names contain one of these")
    arguments = parser.parse_args()
    bench, words = Bench(arguments.longrun, arguments.scratch), arguments.words or [""]

    def is_named(name: str) -> bool:
        return any(word.lower() in name.lower() for word in words)

    print(machine())
    against_peers = [simulating, solving, solving_programs, simulating_programs, fitting]
    for table in [*against_peers, whole_runs, marking, scaling, instructions]:
        rows = table(bench, (lambda _: True) if is_named(table.__name__) else is_named)
        print_table(next(rows), rows)


if __name__ == "__main__":
    main()
