import numpy as np

START = [3, 2]  # blue, red
DRAWS = 8


def run_urn():
    counts = START.copy()
    drawn = 0
    n = 0
    while n < DRAWS:
        is_red = np.random.binomial(1, counts[1] / sum(counts))
        counts[is_red] += 1
        drawn += is_red
        n += 1
    return drawn


reds = np.zeros(5000)
for i in range(5000):
    reds[i] = run_urn()
print("mean", reds.mean(), "sd", reds.std())
