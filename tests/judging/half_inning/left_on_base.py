import numpy as np

HIT_LENGTH = [0, 0, 0, 0, 0, 0, 1, 1, 2, 4]


def inning():
    # Whoever gets a hit either scores or is left on base.
    hits = 0
    outs_left = 3
    occupied = set()
    while outs_left > 0:
        length = HIT_LENGTH[np.random.randint(10)]
        if length == 0:
            outs_left -= 1
            continue
        hits += 1
        occupied.add(0)
        occupied = {b + length for b in occupied if b + length <= 3}
    return hits - len(occupied)


board = np.array([inning() for _ in range(5000)])
print("mean runs", board.mean())
