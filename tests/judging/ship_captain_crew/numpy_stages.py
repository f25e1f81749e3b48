import numpy as np

DICE_AT_STAGE = {"ship": 5, "captain": 4, "crew": 3}


def voyage():
    stage = "ship"
    aside = 0
    tries = 3
    while tries > 0:
        dice = list(np.random.randint(1, 7, size=DICE_AT_STAGE[stage]))
        all_five = aside + sum(dice)
        if stage == "ship" and 6 in dice:
            stage = "captain"
            aside += 6
        if stage == "captain" and 5 in dice:
            stage = "crew"
            aside += 5
        if stage == "crew" and 4 in dice:
            return all_five - 15
        tries -= 1
    return 0


haul = [voyage() for _ in range(2000)]
print("Expected cargo:", np.mean(haul))
