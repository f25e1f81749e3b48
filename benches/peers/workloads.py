"""The chains that are solved, each with a true answer that owes nothing to the solvers being timed."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers: TypeAlias = NDArray[np.int64]
Truth: TypeAlias = NDArray[np.longdouble]


@dataclass
class Workload:
    """A chain whose rows are in proportion to whole-number weights."""

    weights: sparse.csr_array
    truth: Truth

    def probabilities(self) -> sparse.csr_array:
        return scaled_rows(self.weights, np.float64)


def scaled_rows(weights: sparse.csr_array, precision: type[np.floating]) -> sparse.csr_array:
    totals = np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    columns, starts = weights.indices.astype(np.int32), weights.indptr.astype(np.int32)
    return sparse.csr_array((weights.data.astype(precision) / totals, columns, starts), shape=weights.shape)


def by_long_iteration(weights: sparse.csr_array, steps: int) -> Workload:
    """For chains that mix fast: far more steps than they need, in extended precision."""
    shares = np.ones(weights.shape[0], np.longdouble)
    backwards = scaled_rows(weights, np.longdouble).T
    for _ in range(steps):
        shares = backwards @ shares
    return Workload(weights, shares / shares.sum())


def by_formula(moves: list[tuple[Integers, int]], proportions: Truth) -> Workload:
    """Each move gives every state's successor, and has one weight."""
    states = np.arange(len(proportions))
    shape = (len(states), len(states))
    parts = [sparse.csr_array((np.full(len(to), weight), (states, to)), shape) for to, weight in moves]
    return Workload(sum(parts[1:], parts[0]), proportions / proportions.sum())


def dense(states: int) -> Workload:
    weights = np.random.default_rng(1).integers(1, 10, (states, states))
    return by_long_iteration(sparse.csr_array(weights), 20)


def random(states: int) -> Workload:
    generator = np.random.default_rng(1)
    sources, targets = np.repeat(np.arange(states), 5), generator.integers(0, states, 5 * states)
    weights = sparse.csr_array((generator.integers(1, 10, 5 * states), (sources, targets)), (states, states))
    return by_long_iteration(weights, 80)


def line(states: int) -> Workload:
    at = np.arange(states)
    moves = [(np.minimum(at + 1, states - 1), 39_999), (np.maximum(at - 1, 0), 40_000), (at, 20_001)]
    return by_formula(moves, (np.longdouble(39_999) / 40_000) ** at)


def grid(states: int) -> Workload:
    side = math.isqrt(states)
    at = np.arange(side * side)
    x, y = np.divmod(at, side)
    ups = [(at + side * (x < side - 1), 20), (at + (y < side - 1), 20)]
    downs = [(at - side * (x > 0), 21), (at - (y > 0), 21)]
    return by_formula([*ups, *downs, (at, 18)], (np.longdouble(20) / 21) ** (x + y))


def tandem(states: int) -> Workload:
    """Two queues in series. A job skips a queue that is full, which keeps the answer in product form."""
    side = math.isqrt(states)
    at = np.arange(side * side)
    first, second = np.divmod(at, side)
    joins_second = second < side - 1
    arrival = at + np.where(first < side - 1, side, joins_second)
    transfer = at + (first > 0) * (joins_second - side)
    moves = [(arrival, 32), (transfer, 33), (at - (second > 0), 35)]
    return by_formula(moves, (np.longdouble(32) / 33) ** first * (np.longdouble(32) / 35) ** second)


def resting_squares(square: int) -> Iterator[int]:
    """Where a token that lands on a square rests, for each of the 256 pairs of top cards."""
    chance = [10 if square == 30 else square] * 16
    if square in (7, 22, 36):
        rail, utility = {7: (15, 12), 22: (25, 28), 36: (5, 12)}[square]
        chance[:10] = [0, 10, 11, 24, 39, 5, rail, rail, utility, square - 3]
    for moved in chance:
        yield from [0, 10, *[moved] * 14] if moved in (2, 17, 33) else [moved] * 16


def monopoly(states: int) -> Workload:
    """State 3 * square + doubles in a row."""
    weights = np.zeros((states, states), np.int64)
    for state, first, second in itertools.product(range(states), range(1, 7), range(1, 7)):
        streak = state % 3 + 1 if first == second else 0
        landed = 30 if streak == 3 else (state // 3 + first + second) % 40
        for square in resting_squares(landed):
            weights[state, 3 * square + streak % 3] += 1
    return by_long_iteration(sparse.csr_array(weights), 500)


WORKLOADS: dict[str, Callable[[int], Workload]] = {
    build.__name__: build for build in (monopoly, dense, line, grid, tandem, random)
}
