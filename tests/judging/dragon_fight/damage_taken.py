import random

KNIGHT_HP = 10
DRAGON_HP = 14


def sword():
    r = random.random()
    if r < 0.35:
        return 0
    damage = random.choice([1, 2, 3, 4, 5, 6])
    if r < 0.95:
        return damage
    return damage * 2


def fire():
    if random.random() < 0.45:
        return random.choice(range(1, 9))
    return 0


def duel():
    dealt = sword()
    taken = 0
    while dealt < DRAGON_HP:
        taken += fire()
        if taken >= KNIGHT_HP:
            return "dragon"
        dealt += sword()
    return "knight"


log = [duel() for _ in range(10000)]
print("knight", log.count("knight"), "dragon", log.count("dragon"))
