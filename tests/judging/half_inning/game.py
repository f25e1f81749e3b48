"""Half an inning of dice baseball: how many runs score before the third out?

On a ten-sided die, 1 to 6 is an out, 7 and 8 a single, 9 a double and 10 a home run.
Every runner moves as many bases as the batter.
"""

import random

BASES_FOR = {7: 1, 8: 1, 9: 2, 10: 4}


def runs_scored():
    outs = 0
    runs = 0
    runners = []
    while outs < 3:
        roll = random.randint(1, 10)
        if roll <= 6:
            outs += 1
        else:
            moved = [base + BASES_FOR[roll] for base in runners + [0]]
            runners = [base for base in moved if base < 4]
            runs += len(moved) - len(runners)
    return runs
