"""Counts the instructions of the hot loops with callgrind, and holds each to a recorded figure.

A count does not depend on how busy the machine is, so it shows a missed inlining that a time would hide.
Callgrind has no AVX-512: these are the loops for AVX2, from a release build by Rust 1.95.
"""

import re
import subprocess
from collections.abc import Callable, Iterator

from measure import Bench, Problem

# A count may be this far from its record. A fall is reported too, so that the record follows it.
TOLERANCE = 0.1
SAMPLES = 20_000_000
# The name, longrun's model, and the instructions for each sample.
SIMULATORS = [
    ("Pig, for a turn", "pig", 10.2),
    ("Monopoly, for a roll", "monopoly", 24.1),
    ("Monopoly with cycled decks, for a roll", "monopoly --deck cycled", 32.7),
]
CHAIN_STEP = 28.2
# The name, the problem, the function that is counted with all that it calls, and its millions of instructions.
SOLVERS = [
    ("Block products of 600 dense states, millions", Problem("dense", 600), "product::add_product", 71.3),
    ("Sweeps of 30,000 random states, millions", Problem("random", 30_000), "sweeps::gather", 135.6),
]


def count(bench: Bench, arguments: list[object], within: str = "") -> int:
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={bench.scratch / 'callgrind.out'}"]
    callgrind += [f"--toggle-collect=*{within}*"] if within else []
    command = [*callgrind, bench.longrun, *arguments, "--threads", 1]
    log = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"Collected : (\d+)", log)[0])


def for_each_sample(bench: Bench, model: list[object]) -> float:
    """The difference of two runs leaves out the start and the report."""
    short, long = (count(bench, ["simulate", *model, "--seed", 1, "-n", n]) for n in (SAMPLES, 2 * SAMPLES))
    return (long - short) / SAMPLES


def counts(bench: Bench, wanted: Callable[[str], bool]) -> Iterator[tuple[str, float, float]]:
    """Each loop's name, its count and its record."""
    for name, model, record in (row for row in SIMULATORS if wanted(row[0])):
        yield name, for_each_sample(bench, [*model.split()]), record
    if wanted(name := "A chain of 120 states, for a step"):
        board = bench.files(Problem("monopoly", 120)).with_suffix(".tra")
        yield name, for_each_sample(bench, ["chain", board]), CHAIN_STEP
    for name, problem, function, record in (row for row in SOLVERS if wanted(row[0])):
        solve: list[object] = ["solve", "chain", bench.files(problem).with_suffix(".tra")]
        yield name, count(bench, solve, function) / 1e6, record


def instructions(bench: Bench, wanted: Callable[[str], bool]) -> Iterator[list[str]]:
    yield ["Instructions", "Counted", "Recorded"]
    moved = []
    for name, counted, record in counts(bench, wanted):
        yield [name, f"{counted:.1f}", f"{record:.1f}"]
        if abs(counted / record - 1) > TOLERANCE:
            moved.append(name)
    if moved:
        raise SystemExit(
            f"error: these counts are over {TOLERANCE:.0%} from their records: {'; '.join(moved)}\n"
            "help: mend the loop, or if the change is meant, the record in benches/peers/instructions.py"
        )
