"""A walker starts in the middle of a 5 by 5 grid: how many steps until it is off?"""

import random

SIZE = 5
MOVES = [(0, 1), (0, -1), (1, 0), (-1, 0)]


def steps_to_escape():
    x = SIZE // 2
    y = SIZE // 2
    steps = 0
    while 0 <= x < SIZE and 0 <= y < SIZE:
        dx, dy = random.choice(MOVES)
        x += dx
        y += dy
        steps += 1
    return steps
