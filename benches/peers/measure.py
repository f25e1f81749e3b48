"""Runs longrun, a baseline or a peer in a child process, and measures it.

This process stays small, with no NumPy and no large report in it: a child's peak memory starts from ours.
"""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

GAMES = Path(__file__).parents[2] / "data" / "programs"


@dataclass(frozen=True, order=True)
class Figures:
    seconds: float
    megabytes: float
    error: float = math.nan


# A simulation's figures, and its count of each outcome.
Counted: TypeAlias = tuple[Figures, list[float]]


@dataclass(frozen=True, order=True)
class Solution:
    figures: Figures
    read_seconds: float
    method: str


@dataclass(frozen=True)
class Problem:
    workload: str
    states: int
    numbers: str = "floats"


def run(*command: object, cpu_time: bool = False, may_fail: bool = False) -> tuple[Figures, str]:
    """The time and peak memory of a command, and what it prints. `may_fail` allows the exit code 1."""
    started = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, int(may_fail)):
        sys.exit(f"error: this failed: {' '.join(map(str, command))}")
    seconds = usage.ru_utime + usage.ru_stime if cpu_time else time.perf_counter() - started
    return Figures(seconds, usage.ru_maxrss * 1024 / 1e6), output


def in_turns(*contestants: Callable[[], Counted]) -> list[Counted]:
    """The fastest of five runs of each. They take turns, so that a noisy moment cannot decide the race."""
    rounds = [[contestant() for contestant in contestants] for _ in range(5)]
    return [min(runs) for runs in zip(*rounds)]


def work(*arguments: object) -> tuple[Figures, Any]:
    figures, output = run(sys.executable, Path(__file__).with_name("worker.py"), *arguments)
    return figures, json.loads(output.splitlines()[-1])


def game_peer(name: str) -> tuple[Figures, float]:
    """The figures and the answer of a peer in games.py."""
    whole, output = run(sys.executable, Path(__file__).with_name("games.py"), name)
    seconds, answer = json.loads(output.splitlines()[-1])
    return Figures(seconds, whole.megabytes), answer


@dataclass(frozen=True)
class Bench:
    longrun: Path
    scratch: Path
    solved: dict[Problem, Solution] = field(default_factory=dict)

    def files(self, problem: Problem) -> Path:
        """The stem of a problem's files, which are written once."""
        stem = self.scratch / f"{problem.workload}-{problem.states}-{problem.numbers}"
        if not stem.with_suffix(".pickle").exists():
            work("write", stem, problem.workload, problem.states, problem.numbers)
        return stem

    def solve(self, problem: Problem) -> Solution:
        """Solves once more, and returns the fastest of longrun's solves so far."""
        stem, report = self.files(problem), self.scratch / "report.json"
        command = [self.longrun, "solve", "chain", stem.with_suffix(".tra"), "--timings", "-o", report]
        whole, _ = run(*command, "--threads", 1, *["--fractions"] * (problem.numbers == "fractions"))
        _, (facts, error) = work("judge", stem, report)
        figures = Figures(facts["solve_seconds"], whole.megabytes, error)
        latest = Solution(figures, facts["read_seconds"], facts["method"])
        self.solved[problem] = min(latest, self.solved.get(problem, latest))
        return self.solved[problem]

    def on_threads(self, problem: Problem, threads: int) -> tuple[float, str]:
        """The time of a solve, and a digest of every digit of its answer."""
        stem, report = self.files(problem), self.scratch / "report.json"
        command = [self.longrun, "solve", "chain", stem.with_suffix(".tra"), "--timings", "-o", report]
        run(*command, "--threads", threads)
        _, (seconds, digest) = work("digest", stem, report)
        return seconds, digest

    def solution(self, problem: Problem) -> Solution:
        """The fastest solve of a race if there was one, and else of three."""
        return self.solved.get(problem) or min(self.solve(problem) for _ in range(3))

    def race(self, problem: Problem, peers: list[str]) -> tuple[Figures, dict[str, Figures]]:
        """Every peer solves once, and then longrun and the fastest of them take turns."""
        ours, theirs = self.solve(problem), {name: self.peer(problem, name) for name in peers}
        rival = min(peers, key=theirs.__getitem__)
        for _ in range(4):
            ours, theirs[rival] = self.solve(problem), min(theirs[rival], self.peer(problem, rival))
        return ours.figures, theirs

    def peer(self, problem: Problem, name: str) -> Figures:
        whole, (seconds, error) = work("peer", self.files(problem), name)
        return Figures(seconds, whole.megabytes, error)

    def observations(self, layout: str, rows: int) -> Path:
        stem = self.scratch / f"observed-{rows}"
        if not stem.with_suffix(".panel.csv").exists():
            work("observe", stem, rows)
        return stem.with_suffix(f".{layout}.csv")

    def fit(self, file: Path) -> Counted:
        """The CPU time of the whole command, and its estimates in the order of the states' names."""
        command = [self.longrun, "fit", file, "--seed", 1, "--threads", 1, "--format", "json"]
        figures, report = run(*command, cpu_time=True)
        rows = sorted(json.loads(report)["tables"]["transitions"], key=lambda row: (row["from"], row["to"]))
        return figures, [row["estimate"] for row in rows]

    def peer_fit(self, file: Path, name: str) -> Counted:
        whole, (seconds, estimates) = work("fit", file, name)
        return Figures(seconds, whole.megabytes), estimates

    def exact_shares(self, model: list[object]) -> list[float]:
        return column(run(self.longrun, "solve", *model, "--format", "json")[1], "exact")

    def simulate(self, model: list[object], samples: int, threads: int = 1) -> Counted:
        """The figures of the whole command, and its counts."""
        options = ["-n", samples, "--seed", 1, "--threads", threads, "--format", "json"]
        figures, report = run(self.longrun, "simulate", *model, *options)
        return figures, column(report, "count")

    def baseline(self, command: str, samples: int) -> Counted:
        program, *options = command.split()
        figures, output = run(self.scratch / program, samples, *options)
        return figures, [int(count) for count in output.split()]

    def program(self, verb: str, game: str, *options: object) -> tuple[Figures, Any]:
        """The CPU time of the whole command on a game in data/programs, and the facts of its report."""
        command = [self.longrun, verb, GAMES / game, *options, "--threads", 1, "--format", "json"]
        figures, report = run(*command, cpu_time=True)
        return figures, json.loads(report)["facts"]

    def cpython(self, game: str, call: str, trials: int) -> Figures:
        """CPython's CPU time for each call of a game's function. It answers any prompt with 1."""
        script = self.scratch / game
        source = (GAMES / game).read_text()
        script.write_text(f"input = lambda _: '1'\n{source}\nfor _ in range({trials}):\n    {call}\n")
        figures, _ = run(sys.executable, script, cpu_time=True)
        return Figures(figures.seconds / trials, figures.megabytes)

    def quantecon_path(self, problem: Problem, steps: int) -> Counted:
        whole, (seconds, visits) = work("walk", self.files(problem), steps)
        return Figures(seconds, whole.megabytes), visits


def column(report: str, name: str) -> list[float]:
    return [row[name] for row in json.loads(report)["tables"]["outcomes"]]
