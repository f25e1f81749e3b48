import random
from collections import Counter


class Hand:
    def __init__(self):
        self.count = 0
        self.ace = False

    def hit(self):
        rank = random.randrange(13) + 1
        self.count += min(rank, 10)
        self.ace = self.ace or rank == 1

    def value(self):
        if self.ace and self.count < 12:
            return self.count + 10
        return self.count

    def is_bust(self):
        return self.value() > 21


def dealer_turn():
    hand = Hand()
    hand.hit()
    hand.hit()
    while hand.value() < 17:
        hand.hit()
    if hand.is_bust():
        return 0
    return hand.value()


tally = Counter(dealer_turn() for _ in range(10000))
print(tally.most_common())
