"""Measures how Python work and samples are judged: `python3 benches/judging.py [LONGRUN]`.

The programs and their mistakes are in tests/judging. The samples come from CPython.
Each mistake whose line is not found goes to standard error. Times are by the wall clock.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests" / "judging"
LONGRUN = (
    sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target" / "release" / "longrun")
)
FAILURES = {"inconsistent", "crashed", "timed-out"}
STUDENTS = 2000
LEVELS = (0.05, 0.01, 0.001)
# A longer list of lines is no help, and counts as a miss.
MOST_LINES = 3
TIMED_GAMES = ("craps", "chutes")
CLASS_SIZE = 100


def report(*arguments: object) -> Any:
    command = [LONGRUN, *map(str, arguments), "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def timed(*arguments: object) -> tuple[Any, float]:
    start = time.perf_counter()
    return report(*arguments), time.perf_counter() - start


def rewrites(folder: Path) -> list[Path]:
    return sorted(set(folder.glob("*.py")) - {folder / "game.py"})


def seeded(folder: Path) -> list[tuple[Any, str]]:
    """Each mistake, with the program that makes it."""
    listed = tomllib.loads((folder / "mistakes.toml").read_text())["mistake"]
    return [
        (one, (folder / one["file"]).read_text().replace(one["old"], one["new"]))
        for one in listed
    ]


def named_lines(verdict: Any) -> tuple[set[int], set[int]]:
    """The lines of the edits that make the work exactly right, and those of a pointer."""
    edits: set[int] = set()
    pointed: set[int] = set()
    for finding in verdict["findings"]:
        if finding["id"] == "one-edit":
            edits.update(
                map(int, re.findall(r"^(?:Line|Or line) (\d+)", finding["message"]))
            )
        elif finding["id"] in ("same-every-time", "misused-trial"):
            pointed.update(map(int, re.findall(r"^Line (\d+)", finding["message"])))
        elif finding["id"] == "likely-line":
            first_sentence = finding["message"].split(". ")[0]
            pointed.update(map(int, re.findall(r"line (\d+)", first_sentence)))
    return edits, pointed


def judge_game(folder: Path, scratch: Path) -> tuple[Counter[str], list[float]]:
    """What came of a game's programs, and the seconds that each mistake took."""
    game = folder / "game.py"
    tally: Counter[str] = Counter()
    seconds = []
    for rewrite in rewrites(folder):
        tally["Rewrites"] += 1
        tally["Passed"] += (
            report("check", game, rewrite)["verdict"]["status"] == "consistent"
        )
    for mistake, source in seeded(folder):
        work = scratch / "work.py"
        work.write_text(source)
        checked, taken = timed("check", game, work)
        seconds.append(taken)
        verdict = checked["verdict"]
        is_exact = checked["facts"].get("method") == "exact"
        edits, pointed = named_lines(verdict)
        lines = edits | pointed
        is_right = len(lines) <= MOST_LINES and bool(lines & set(mistake["lines"]))
        tally["Mistakes"] += 1
        tally["Failed"] += verdict["status"] in FAILURES
        tally["Failed exactly"] += verdict["status"] in FAILURES and is_exact
        tally["Missed"] += verdict["status"] == "consistent"
        tally["Edit named"] += bool(edits)
        tally["Edit right"] += is_right and bool(edits)
        tally["Pointed"] += bool(pointed)
        tally["Pointer right"] += is_right and bool(pointed)
        tally["Line right"] += is_right
        tally["Lines named"] += len(lines)
        if not is_right:
            print(
                folder.name, verdict["status"], sorted(lines), mistake, file=sys.stderr
            )
    return tally, seconds


def game_row(name: str, tally: Counter[str], seconds: list[float]) -> None:
    mean_lines = tally["Lines named"] / max(1, tally["Edit named"] + tally["Pointed"])
    times = (f"{taken:.2f}" for taken in (statistics.median(seconds), max(seconds)))
    row(name, *tally.values(), f"{mean_lines:.2f}", *times)


def mistakes(scratch: Path) -> None:
    total: Counter[str] = Counter()
    all_seconds: list[float] = []
    for folder in sorted(path for path in CORPUS.iterdir() if path.is_dir()):
        tally, seconds = judge_game(folder, scratch)
        if not total:
            row("Game", *tally, "Mean lines", "Median s", "Longest s")
        total.update(tally)
        all_seconds += seconds
        game_row(folder.name, tally, seconds)
    game_row("All", total, all_seconds)


def classes(scratch: Path) -> None:
    """Times a class in which every other student has made one of the mistakes."""
    row("Game", "Students", "Consistent", "Seconds")
    for folder in (CORPUS / name for name in TIMED_GAMES if (CORPUS / name).is_dir()):
        right = [rewrite.read_text() for rewrite in rewrites(folder)]
        wrong = [source for _, source in seeded(folder)]
        handed_in = scratch / folder.name
        handed_in.mkdir()
        for student in range(CLASS_SIZE):
            sources = wrong if student % 2 else right
            source = sources[student // 2 % len(sources)]
            (handed_in / f"s{student}.py").write_text(f"{source}# Student {student}\n")
        graded, taken = timed("grade", folder / "game.py", handed_in)
        statuses = [student["status"] for student in graded["tables"]["submissions"]]
        row(folder.name, len(statuses), statuses.count("consistent"), f"{taken:.1f}")


def wait_for_six() -> int:
    rolls = 1
    while random.randint(1, 6) != 6:
        rolls += 1
    return rolls


WAIT = """import random
def wait():
    rolls = 1
    while random.randint(1, 6) != 6:
        rolls += 1
    return rolls
"""
DOUBLE_SIX = """import random
def double_six():
    return random.randint(1, 6) + random.randint(1, 6) == 12
"""
FORMS: dict[str, tuple[str, Callable[[int], str]]] = {
    "Mean rolls to a six": (
        WAIT,
        lambda n: f"mean: {sum(wait_for_six() for _ in range(n)) / n:.4f}",
    ),
    "Histogram of those rolls": (
        WAIT,
        lambda n: "\n".join(
            f"{k} {v}" for k, v in Counter(wait_for_six() for _ in range(n)).items()
        ),
    ),
    "Chance of a double six": (
        DOUBLE_SIX,
        lambda n: (
            f"probability: {sum(random.randrange(36) == 0 for _ in range(n)) / n:.4f}"
        ),
    ),
}


def false_alarms(scratch: Path) -> None:
    random.seed(1)
    row("Output", "n", *(f"Under {level}" for level in LEVELS), "No test")
    outputs = scratch / "class"
    outputs.mkdir()
    for name, (source, printed) in FORMS.items():
        (scratch / "game.py").write_text(source)
        for size in (10, 100, 1000):
            for student in range(STUDENTS):
                (outputs / f"s{student}.txt").write_text(printed(size) + "\n")
            students = report("grade", scratch / "game.py", outputs, "-n", size)[
                "tables"
            ]["submissions"]
            p_values = [
                student["p_value"]
                for student in students
                if student["p_value"] is not None
            ]
            under = (sum(p_value < level for p_value in p_values) for level in LEVELS)
            row(name, size, *under, STUDENTS - len(p_values))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        false_alarms(Path(temporary))
        print()
        mistakes(Path(temporary))
        print()
        classes(Path(temporary))
