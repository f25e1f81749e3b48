import numpy as np

MIDDLE = 4.5
N = 10000

runs = []
for trial in range(N):
    pack = np.arange(1, 9)
    np.random.shuffle(pack)
    k = 0
    while k < 7:
        expected = 1 if pack[k] < MIDDLE else -1
        change = pack[k + 1] - pack[k]
        if expected * change < 0:
            break
        k += 1
    runs.append(k)

print("mean", np.mean(runs), "sd", np.std(runs))
