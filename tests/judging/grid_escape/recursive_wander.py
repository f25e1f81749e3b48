from collections import Counter
from random import randrange

ROW_STEP = [-1, 1, 0, 0]
COL_STEP = [0, 0, -1, 1]


def on_board(row, col):
    return row in range(5) and col in range(5)


def wander(row, col):
    if not on_board(row, col):
        return 0
    k = randrange(4)
    return 1 + wander(row + ROW_STEP[k], col + COL_STEP[k])


frequencies = Counter()
for _ in range(5000):
    frequencies[wander(2, 2)] += 1
for length in sorted(frequencies):
    print(length, frequencies[length])
