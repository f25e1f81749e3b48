import numpy as np


def simulate(n, p, umbrellas):
    racks = [umbrellas, 0]
    side = 0
    record = []
    for i in range(n):
        rain = np.random.binomial(1, p)
        carried = min(rain, racks[side])
        record.append(rain - carried)
        racks[side] -= carried
        side = 1 - side
        racks[side] += carried
    return record


got_wet = simulate(50000, 0.6, 3)
print("Share of wet trips:", np.mean(got_wet))
