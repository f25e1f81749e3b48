import random


def step(x, y):
    r = random.random()
    if r < 0.25:
        x = x + 1
    elif r < 0.5:
        x = x - 1
    elif r < 0.75:
        y = y + 1
    else:
        y = y - 1
    return x, y


def one_walk():
    x, y = 0, 0
    n = 0
    while max(abs(x), abs(y)) < 3:
        x, y = step(x, y)
        n = n + 1
    return n


if __name__ == "__main__":
    total = 0
    for i in range(5000):
        total = total + one_walk()
    print(total / 5000)
