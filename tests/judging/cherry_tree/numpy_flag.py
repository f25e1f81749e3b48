import numpy as np

N = 3000
spins = np.zeros(N)
for i in range(N):
    picked = 0
    k = 0
    finished = False
    while not finished:
        arrow = np.random.randint(1, 8)
        k += 1
        if arrow == 1:
            picked = 0
        elif arrow <= 3:
            picked -= min(picked, 2)
        else:
            picked += arrow - 3
        finished = picked > 9
    spins[i] = k

print(f"mean {spins.mean():.2f}, sd {spins.std():.2f}")
