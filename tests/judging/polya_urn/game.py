"""Polya's urn starts with 2 red and 3 blue: how many of eight draws are red?

Each ball that is drawn goes back, with one more of its colour.
"""

import random


def reds_drawn(draws=8):
    red = 2
    blue = 3
    count = 0
    for _ in range(draws):
        if random.randint(1, red + blue) <= red:
            red += 1
            count += 1
        else:
            blue += 1
    return count
