"""Times `check` and `grade` on tables of Monopoly squares, in CPU time."""

from pathlib import Path

from measure import Bench, column, run

# The dice, decks and rules that the course asks for or accepts.
OPTIONS = [
    *(f"--sides {sides}" for sides in (3, 4, 5, 6)),
    *(f"--deck {rule}" for rule in ("cycled", "reshuffled")),
    *(f"--doubles {rule}" for rule in ("jail-resets", "sliding", "keeps-counting")),
    "--back-three stays",
    "--jail stay",
    "--per rulebook-turn",
    "-n 100 -k 10000",
]
READINGS = ["", "--deck cycled", "--deck reshuffled", "--doubles jail-resets", "--back-three stays"]
MISTAKES = ["--doubles off", "--jail stay", "--sides 5"]
STUDENTS = 1000


def write_table(bench: Bench, file: Path, options: str, seed: int, is_bent: bool = False) -> None:
    """A bent table has visits moved between two squares. No known mistake fits, which is the slowest case."""
    _, report = run(
        bench.longrun, "simulate", "monopoly", *options.split(), "--seed", seed, "--format", "json"
    )
    counts = column(report, "count")
    counts[seed % 15] += 1500 * is_bent
    counts[15 + seed % 14] -= 1500 * is_bent
    file.write_text("".join(f"{square} {count}\n" for square, count in enumerate(counts)))


def judged(bench: Bench, *arguments: object) -> float:
    """Work that fails is an exit code, and no error."""
    return run(bench.longrun, *arguments, "--threads", 1, cpu_time=True, may_fail=True)[0].seconds


def slowest_check(bench: Bench, is_bent: bool) -> float:
    file = bench.scratch / "squares.txt"
    seconds = []
    for options in OPTIONS:
        write_table(bench, file, options, 1, is_bent)
        seconds.append(min(judged(bench, "check", "monopoly", file, *options.split()) for _ in range(2)))
    return max(seconds)


def class_seconds(bench: Bench, with_mistakes: bool) -> float:
    """With mistakes, every fourth student has one: the `MISTAKES` in turn, and then a bent table."""
    folder = bench.scratch / "class"
    folder.mkdir(exist_ok=True)
    for student in range(STUDENTS):
        file, options = folder / f"s{student}.txt", READINGS[student % len(READINGS)]
        if with_mistakes and student % 4 == 0:
            mistake = [*MISTAKES, ""][student // 4 % (len(MISTAKES) + 1)]
            write_table(bench, file, mistake, student, is_bent=not mistake)
        else:
            write_table(bench, file, options, student)
    return judged(bench, "grade", "monopoly", folder)
