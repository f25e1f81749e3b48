import numpy as np

rng = np.random.default_rng()


def new_card():
    n = int(rng.integers(2, 15))
    if n == 14:
        return 11
    elif n >= 11:
        return 10
    return n


def one_hand():
    cards = [new_card(), new_card()]
    while True:
        if sum(cards) > 21 and 11 in cards:
            cards.remove(11)
            cards.append(1)
        if sum(cards) > 21:
            return 0
        if sum(cards) > 16:
            return sum(cards)
        cards.append(new_card())


results = np.array([one_hand() for _ in range(5000)])
print("Bust rate:", np.mean(results == 0))
