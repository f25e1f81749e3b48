import random


def roll(n):
    return sorted([int(random.random() * 6) + 1 for _ in range(n)], reverse=True)


def score(found, rolls_left):
    if rolls_left == 0:
        return 0
    spare = 0
    for die in roll(5 - found):
        if found < 3 and die == 6 - found:
            found += 1
        else:
            spare += die
    if found == 3:
        return spare
    return score(found, rolls_left - 1)


points = [score(0, 3) for _ in range(5000)]
print(sum(points) / 5000)
