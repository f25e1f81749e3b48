"""Higher or lower with eight cards, 1 to 8: how many calls in a row are right?

The player calls higher on 4 or less and lower otherwise. Cards are not put back, and
the game ends at the first wrong call or when the cards run out.
"""

import random


def correct_calls():
    deck = list(range(1, 9))
    random.shuffle(deck)
    showing = deck.pop()
    streak = 0
    while deck:
        card = deck.pop()
        calls_higher = showing <= 4
        if calls_higher != (card > showing):
            break
        streak += 1
        showing = card
    return streak
