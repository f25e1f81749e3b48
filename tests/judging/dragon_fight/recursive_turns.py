from random import randint


def d(sides):
    return randint(1, sides)


def knight_turn(knight, dragon):
    if knight < 1:
        return 0
    swing = d(20)
    if swing >= 8:
        multiplier = 2 if swing == 20 else 1
        dragon -= multiplier * d(6)
    return dragon_turn(knight, dragon)


def dragon_turn(knight, dragon):
    if dragon < 1:
        return 1
    if d(20) >= 12:
        knight -= d(8)
    return knight_turn(knight, dragon)


print(sum(knight_turn(10, 14) for _ in range(5000)) / 5000)
