from collections import Counter
from random import sample


def called_right(a, b):
    if a > 4:
        return b < a
    return b > a


def streak():
    row = sample(range(1, 9), 8)
    for i in range(7):
        if not called_right(row[i], row[i + 1]):
            return i
    return 7


counts = Counter()
for _ in range(10000):
    counts[streak()] += 1
for length in range(8):
    print(length, counts[length] / 10000)
