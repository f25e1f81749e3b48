import random


class Series:
    def __init__(self, at_home, away):
        self.at_home = at_home
        self.away = away
        self.reset()

    def reset(self):
        self.played = 0
        self.ours = 0
        self.theirs = 0

    def play_game(self):
        self.played += 1
        p = self.at_home
        if self.played in [3, 4, 5]:
            p = self.away
        if random.random() < p:
            self.ours += 1
        else:
            self.theirs += 1

    def over(self):
        return max(self.ours, self.theirs) >= 4


final = Series(0.7, 0.4)
trophies = 0
for year in range(10000):
    final.reset()
    while not final.over():
        final.play_game()
    if final.ours > final.theirs:
        trophies += 1
print(trophies / 10000)
