"""Right, but in a format of its own."""

import random
from collections import Counter


def play_turn(hold: int) -> int:
    total = 0
    while total < hold:
        face = random.randint(1, 6)
        if face == 1:
            return 0
        total += face
    return total


random.seed(1)
hold = int(input("Hold at: "))
turns = int(input("Turns: "))
print(Counter(play_turn(hold) for _ in range(turns)))
