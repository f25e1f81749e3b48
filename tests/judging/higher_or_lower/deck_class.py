import random


class Deck:
    def __init__(self, size):
        self.cards = [n + 1 for n in range(size)]

    def is_empty(self):
        return len(self.cards) == 0

    def deal(self):
        position = random.randint(0, len(self.cards) - 1)
        return self.cards.pop(position)


def play():
    deck = Deck(8)
    last = deck.deal()
    points = 0
    while not deck.is_empty():
        card = deck.deal()
        went_up = card > last
        if (last <= 4 and went_up) or (last >= 5 and not went_up):
            points += 1
            last = card
        else:
            return points
    return points


history = [play() for _ in range(10000)]
print("Mean:", sum(history) / len(history))
print("Perfect games:", history.count(7))
