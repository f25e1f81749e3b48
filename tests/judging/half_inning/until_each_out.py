from random import random


def at_bat():
    x = random()
    if x < 0.6:
        return 0
    elif x < 0.8:
        return 1
    elif x < 0.9:
        return 2
    else:
        return 4


def half_inning():
    on_base = [0, 0, 0]
    total = 0
    for out in range(3):
        bases = at_bat()
        while bases > 0:
            line = [0] * (bases - 1) + [1] + on_base
            total += sum(line[3:])
            on_base = line[:3]
            bases = at_bat()
    return total


n = int(input("Innings: "))
runs = 0
for _ in range(n):
    runs += half_inning()
print("Runs per nine innings:", 9 * runs / n)
