import random


def fresh_card(used):
    card = random.randint(1, 8)
    while card in used:
        card = random.randint(1, 8)
    return card


def keep_going(top, used):
    if len(used) == 8:
        return 0
    card = fresh_card(used)
    right = card > top if top <= 4 else card < top
    if right:
        return 1 + keep_going(card, used | {card})
    return 0


def game():
    start = fresh_card(set())
    return keep_going(start, {start})


total = 0
for _ in range(5000):
    total += game()
print(total / 5000)
