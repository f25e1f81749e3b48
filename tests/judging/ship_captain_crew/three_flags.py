import random


def turn():
    ship = False
    captain = False
    crew = False
    num_dice = 5
    rolls = 0
    while rolls < 3:
        dice = []
        for i in range(num_dice):
            dice.append(random.randint(1, 6))
        rolls += 1
        if not ship and 6 in dice:
            ship = True
            num_dice -= 1
            dice.remove(6)
        if ship and not captain and 5 in dice:
            captain = True
            num_dice -= 1
            dice.remove(5)
        if captain and not crew and 4 in dice:
            crew = True
            dice.remove(4)
        if crew:
            return dice[0] + dice[1]
    return 0


scores = [turn() for t in range(5000)]
print("Average cargo:", sum(scores) / len(scores))
print("No cargo:", scores.count(0) / len(scores))
