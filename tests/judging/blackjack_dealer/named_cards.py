import random

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def card_value(rank):
    if rank == "A":
        return 1
    if rank in ("J", "Q", "K"):
        return 10
    return int(rank)


def play_dealer():
    hard = 0
    has_ace = False
    best = 0
    while best <= 16:
        rank = random.choice(RANKS)
        hard += card_value(rank)
        if rank == "A":
            has_ace = True
        best = hard
        if has_ace and hard + 10 <= 21:
            best = hard + 10
    return best if best <= 21 else 0


finals = []
for hand in range(10000):
    finals.append(play_dealer())
for value in [17, 18, 19, 20, 21]:
    print(value, finals.count(value) / len(finals))
print("bust", finals.count(0) / len(finals))
