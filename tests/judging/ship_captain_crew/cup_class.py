import random
from collections import Counter

FACES = [1, 2, 3, 4, 5, 6]


class Cup:
    def __init__(self):
        self.kept = []
        self.loose = []

    def shake(self):
        self.loose = random.choices(FACES, k=5 - len(self.kept))

    def keep(self):
        for face in (6, 5, 4):
            if face in self.kept:
                continue
            if face not in self.loose:
                break
            self.loose.remove(face)
            self.kept.append(face)

    def ready(self):
        return len(self.kept) == 3


def play_turn():
    cup = Cup()
    for roll in range(1, 4):
        cup.shake()
        cup.keep()
        if cup.ready():
            return sum(cup.loose)
    return 0


table = Counter()
for _ in range(5000):
    table[play_turn()] += 1
print(sorted(table.items()))
