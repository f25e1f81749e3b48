"""A commuter owns three umbrellas: in the long run, what share of trips are wet?

Trips go between home and the office. It rains on 60% of them, and the commuter takes
an umbrella only when it rains and there is one at hand.
"""

import random

UMBRELLAS = 3
RAIN = 0.6
TRIPS = 100_000

here = UMBRELLAS
there = 0
soaked = 0
for trip in range(TRIPS):
    if random.random() < RAIN:
        if here > 0:
            here -= 1
            there += 1
        else:
            soaked += 1
    here, there = there, here

print(f"Wet on {soaked / TRIPS:.2%} of trips")
