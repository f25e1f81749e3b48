import random


class Commuter:
    def __init__(self, umbrellas):
        self.stock = {"home": umbrellas, "office": 0}
        self.place = "home"

    def travel(self, rain):
        """Makes one trip, and tells whether it was a wet one."""
        goal = "office" if self.place == "home" else "home"
        covered = rain and self.stock[self.place] >= 1
        if covered:
            self.stock[self.place] -= 1
            self.stock[goal] += 1
        self.place = goal
        return rain and not covered


def is_raining():
    return random.randrange(100) < 60


commuter = Commuter(3)
drenched = 0
for _ in range(100000):
    if commuter.travel(is_raining()):
        drenched += 1
print("Wet trips:", drenched, "of 100000")
