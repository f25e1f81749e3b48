"""Runs longrun, a baseline or a peer in a child process, and measures it.

This process stays small, with no NumPy and no large report in it: a child's peak memory starts from ours.
"""

import json
import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Figures:
    seconds: float
    megabytes: float
    error: float = math.nan


@dataclass(frozen=True)
class Problem:
    workload: str
    states: int
    numbers: str = "floats"


def run(*command: object) -> tuple[Figures, str]:
    """The time and peak memory of a command, and what it prints."""
    started = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"error: this failed: {' '.join(map(str, command))}")
    return Figures(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6), output


def best_run(*command: object) -> tuple[Figures, str]:
    return min((run(*command) for _ in range(3)), key=lambda result: result[0].seconds)


def work(*arguments: object) -> tuple[Figures, Any]:
    figures, output = run(sys.executable, Path(__file__).with_name("worker.py"), *arguments)
    return figures, json.loads(output.splitlines()[-1])


@dataclass(frozen=True)
class Bench:
    longrun: Path
    scratch: Path
    solved: dict[Problem, tuple[Figures, dict[str, Any]]] = field(default_factory=dict)

    def files(self, problem: Problem) -> Path:
        """The stem of a problem's files, which are written once."""
        stem = self.scratch / f"{problem.workload}-{problem.states}-{problem.numbers}"
        if not stem.with_suffix(".pickle").exists():
            work("write", stem, problem.workload, problem.states, problem.numbers)
        return stem

    def solve(self, problem: Problem) -> tuple[Figures, dict[str, Any]]:
        """longrun's figures and facts, from the fastest of up to five solves that stop after three seconds."""
        if problem in self.solved:
            return self.solved[problem]
        stem, report = self.files(problem), self.scratch / "report.json"
        command = [self.longrun, "solve", "chain", stem.with_suffix(".tra"), "--timings", "-o", report]
        command += ["--fractions"] * (problem.numbers == "fractions")
        runs: list[tuple[Figures, dict[str, Any]]] = []
        while len(runs) < 5 and sum(facts["solve_seconds"] for _, facts in runs) < 3:
            runs.append((run(*command, "--threads", 1)[0], work("facts", report)[1]))
        whole, facts = min(runs, key=lambda result: result[1]["solve_seconds"])
        figures = Figures(facts["solve_seconds"], whole.megabytes, work("judge", stem, report)[1])
        self.solved[problem] = figures, facts
        return figures, facts

    def peer(self, problem: Problem, name: str) -> Figures:
        whole, (seconds, error) = work("peer", self.files(problem), name)
        return Figures(seconds, whole.megabytes, error)

    def exact_shares(self, model: list[object]) -> list[float]:
        return column(run(self.longrun, "solve", *model, "--format", "json")[1], "exact")

    def simulate(self, model: list[object], samples: int, threads: int = 1) -> tuple[Figures, list[float]]:
        """The figures of the whole command, and its counts."""
        options = ["-n", samples, "--seed", 1, "--threads", threads, "--format", "json"]
        figures, report = best_run(self.longrun, "simulate", *model, *options)
        return figures, column(report, "count")


def column(report: str, name: str) -> list[float]:
    return [row[name] for row in json.loads(report)["tables"]["outcomes"]]
