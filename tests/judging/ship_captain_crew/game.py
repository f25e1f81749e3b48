"""Ship, captain and crew: what is the cargo worth?

Five dice get three rolls to set aside a 6, then a 5, then a 4. As soon as all three
are aside, the other two dice are the score. Without all three, the score is 0.
"""

import random


def cargo():
    needed = [6, 5, 4]
    for _ in range(3):
        dice = sorted(random.randint(1, 6) for _ in range(2 + len(needed)))
        while needed and needed[0] in dice:
            dice.remove(needed[0])
            needed.pop(0)
        if not needed:
            return sum(dice)
    return 0
