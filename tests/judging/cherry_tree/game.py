"""How many spins does it take to pick ten cherries into a bucket?

The spinner has seven equal parts: pick 1, 2, 3 or 4, a bird and a dog that each put
two back if there are that many, or else what there is, and a spill that puts all back.
"""

import random

SPINNER = [1, 2, 3, 4, "bird", "dog", "spill"]


def spins_to_fill():
    bucket = 0
    spins = 0
    while bucket < 10:
        spin = random.choice(SPINNER)
        spins += 1
        if spin == "spill":
            bucket = 0
        elif spin in ("bird", "dog"):
            bucket = max(bucket - 2, 0)
        else:
            bucket += spin
    return spins
