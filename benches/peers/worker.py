"""The jobs that need NumPy, each run in a process of its own so that its memory can be measured.

Usage: worker.py JOB STEM [ARGUMENT...], where STEM names a workload's files. Prints one JSON value.
"""

import hashlib
import json
import math
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from peers import FITTERS, PEERS
from workloads import WORKLOADS, Workload


def load(stem: Path) -> Workload:
    workload: Workload = pickle.loads(stem.with_suffix(".pickle").read_bytes())
    return workload


def write(stem: Path, name: str, states: str, numbers: str) -> None:
    """Saves a workload for the peers, and as a `.tra` file for longrun."""
    workload = WORKLOADS[name](int(states))
    entries, totals = workload.weights.tocoo(), workload.weights.sum(axis=1).tolist()
    with stem.with_suffix(".tra").open("w") as file:
        file.write(f"{len(totals)} {entries.nnz}\n")
        for source, target, weight in zip(entries.row.tolist(), entries.col.tolist(), entries.data.tolist()):
            probability = f"{weight}/{totals[source]}" if numbers == "fractions" else weight / totals[source]
            file.write(f"{source} {target} {probability}\n")
    stem.with_suffix(".pickle").write_bytes(pickle.dumps(workload))


def true_error(workload: Workload, shares: Sequence[Any]) -> float:
    """The largest relative error of a share that is not zero. Fractions score 0 only if exactly right."""
    if not isinstance(shares[0], float):
        return 0.0 if is_exact(workload, [Fraction(str(share)) for share in shares]) else math.inf
    occupied = workload.truth > 0
    return float(np.abs(np.asarray(shares)[occupied] / workload.truth[occupied] - 1).max())


def is_exact(workload: Workload, shares: list[Fraction]) -> bool:
    weights = workload.weights.toarray().astype(object)
    parts = [share / total for share, total in zip(shares, weights.sum(axis=1))]
    common = math.lcm(*(part.denominator for part in parts))
    inflows = np.array([int(part * common) for part in parts], object) @ weights
    return sum(shares) == 1 and inflows.tolist() == [share * common for share in shares]


def best_time(call: Callable[[], Any]) -> tuple[float, Any]:
    """The faster of two calls, unless the first is too long to need warming up, and the last result."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 2:
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return min(times), result


def peer(stem: Path, name: str) -> tuple[float, float]:
    """A peer's solve time and true error."""
    workload = load(stem)
    seconds, shares = best_time(PEERS[name](workload))
    return seconds, true_error(workload, shares)


def judge(stem: Path, report: str) -> tuple[Any, float]:
    """The facts and the true error of longrun's report."""
    contents = json.loads(Path(report).read_bytes())
    shares = [row.get("exact_fraction", float(row["exact"])) for row in contents["tables"]["outcomes"]]
    return contents["facts"], true_error(load(stem), shares)


def digest(_: Path, report: str) -> tuple[float, str]:
    """The solving time in longrun's report, and a digest of its tables."""
    contents = json.loads(Path(report).read_bytes())
    return contents["facts"]["solve_seconds"], hashlib.sha256(repr(contents["tables"]).encode()).hexdigest()


def walk(stem: Path, steps: str) -> tuple[float, list[int]]:
    """QuantEcon's time to simulate a path, and the visits on it."""
    from quantecon import MarkovChain

    chain = MarkovChain(load(stem).probabilities().toarray())
    chain.simulate(2, init=0)  # compiles it
    seconds, path = best_time(lambda: chain.simulate(int(steps), init=0, random_state=1))
    return seconds, np.bincount(path, minlength=chain.n).tolist()


def observe(stem: Path, rows: str) -> None:
    """Saves a path of ten named states down one column, and a shuffled panel of as many rows with 20 for each id."""
    import pandas as pd
    from quantecon import MarkovChain

    chain = MarkovChain(WORKLOADS["dense"](10).probabilities().toarray())
    path = np.array([f"state{letter}" for letter in "ABCDEFGHIJ"])[
        chain.simulate(int(rows), init=0, random_state=1)
    ]
    pd.DataFrame({"state": path}).to_csv(stem.with_suffix(".series.csv"), index=False)
    ids, months = np.divmod(np.arange(len(path)), 20)
    panel = pd.DataFrame({"id": ids, "month": months, "state": path}).sample(frac=1, random_state=1)
    panel.to_csv(stem.with_suffix(".panel.csv"), index=False)


def fit(file: Path, name: str) -> tuple[float, list[float]]:
    """A peer's CPU time to read a file and estimate its matrix, and the entries in the order of their names."""
    estimate = FITTERS[name](file)
    started = time.process_time()
    matrix = estimate()
    seconds = time.process_time() - started
    return seconds, np.ravel(matrix).tolist()


if __name__ == "__main__":
    jobs: list[Callable[..., Any]] = [write, peer, judge, digest, walk, observe, fit]
    job = next(job for job in jobs if job.__name__ == sys.argv[1])
    print(json.dumps(job(Path(sys.argv[2]), *sys.argv[3:])))
