import random


def draw_card():
    values = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    weights = [4, 4, 4, 4, 4, 4, 4, 4, 4, 16]
    return random.choices(values, weights)[0]


def finish(low, seen_ace):
    # low counts every ace as 1
    if low > 21:
        return 0
    if low >= 17:
        return low
    if seen_ace and 7 <= low <= 11:
        return low + 10
    card = draw_card()
    return finish(low + card, seen_ace or card == 1)


def dealer():
    up_card = draw_card()
    return finish(up_card, up_card == 1)


print("The dealer finished on", dealer())
