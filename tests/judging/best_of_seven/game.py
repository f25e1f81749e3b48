"""A best-of-seven series: does the team that is at home for games 1, 2, 6 and 7 win?

It wins 70% of its home games and 40% of the others.
"""

import random

HOME_GAMES = (1, 2, 6, 7)


def wins_series():
    won = 0
    lost = 0
    while won < 4 and lost < 4:
        number = won + lost + 1
        chance = 0.7 if number in HOME_GAMES else 0.4
        if random.random() < chance:
            won += 1
        else:
            lost += 1
    return won == 4
