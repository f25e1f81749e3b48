import numpy as np

rng = np.random.default_rng()


def walk(limit):
    position = [0, 0]
    t = 0
    while True:
        axis = rng.integers(0, 2)
        sign = 2 * rng.integers(0, 2) - 1
        position[axis] += sign
        t += 1
        if abs(position[axis]) == limit:
            return t


data = [walk(3) for _ in range(3000)]
print("mean", np.mean(data))
print("median", np.median(data))
