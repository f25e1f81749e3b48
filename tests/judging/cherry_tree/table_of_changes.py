import random
from collections import Counter

CHANGE = {"one": 1, "two": 2, "three": 3, "four": 4, "animal": -2, "spill": -10}
NAMES = ["one", "two", "three", "four", "animal", "spill"]
WEIGHTS = [1, 1, 1, 1, 2, 1]
GOAL = 10


def take_turn(cherries):
    name = random.choices(NAMES, weights=WEIGHTS)[0]
    cherries += CHANGE[name]
    if cherries < 0:
        cherries = 0
    return cherries


def game_length():
    cherries = take_turn(0)
    length = 1
    while cherries < GOAL:
        cherries = take_turn(cherries)
        length += 1
    return length


seen = Counter(game_length() for _ in range(3000))
print("Most common lengths:", seen.most_common(5))
