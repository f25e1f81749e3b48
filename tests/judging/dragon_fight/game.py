"""A knight with 10 hit points fights a dragon with 14: does the knight win?

They take turns, the knight first. The knight hits on 8 or more of a twenty-sided die
for 1 to 6 damage, doubled on a 20. The dragon hits on 12 or more for 1 to 8.
"""

import random


def knight_wins():
    knight = 10
    dragon = 14
    while True:
        attack = random.randint(1, 20)
        if attack == 20:
            dragon -= 2 * random.randint(1, 6)
        elif attack >= 8:
            dragon -= random.randint(1, 6)
        if dragon <= 0:
            return True
        if random.randint(1, 20) >= 12:
            knight -= random.randint(1, 8)
        if knight <= 0:
            return False
