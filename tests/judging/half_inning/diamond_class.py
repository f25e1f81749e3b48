import random
from collections import Counter

PLAYS = ["out"] * 6 + ["single"] * 2 + ["double", "homer"]


class Diamond:
    def __init__(self):
        self.bases = [False, False, False]
        self.runs = 0

    def advance(self, batter):
        if self.bases[2]:
            self.runs += 1
        self.bases = [batter, self.bases[0], self.bases[1]]

    def hit(self, length):
        self.advance(True)
        for _ in range(length - 1):
            self.advance(False)


def bat():
    diamond = Diamond()
    outs = 0
    while outs < 3:
        play = random.choice(PLAYS)
        if play == "single":
            diamond.hit(1)
        elif play == "double":
            diamond.hit(2)
        elif play == "homer":
            diamond.hit(4)
        else:
            outs += 1
    return diamond.runs


tally = Counter(bat() for _ in range(10000))
for runs in sorted(tally):
    print(runs, "runs:", tally[runs])
