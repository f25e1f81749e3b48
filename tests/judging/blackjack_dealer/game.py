"""A blackjack dealer draws to 17 from an endless shoe: what total, or 0 if bust?"""

import random

CARDS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11]


def dealer_total():
    total = 0
    soft_aces = 0
    while total < 17:
        card = random.choice(CARDS)
        total += card
        if card == 11:
            soft_aces += 1
        if total > 21 and soft_aces > 0:
            total -= 10
            soft_aces -= 1
    if total > 21:
        return 0
    return total
