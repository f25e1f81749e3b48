import numpy as np

rng = np.random.default_rng()


def play_round(health):
    roll = rng.integers(1, 21)
    blow = rng.integers(1, 7)
    if roll == 20:
        blow += blow
    if roll >= 8:
        health["dragon"] -= blow
    if health["dragon"] > 0 and rng.integers(1, 21) >= 12:
        health["knight"] -= rng.integers(1, 9)


survived = []
for trial in range(3000):
    health = {"knight": 10, "dragon": 14}
    while min(health.values()) > 0:
        play_round(health)
    survived.append(health["knight"] > 0)
print("P(knight wins) =", np.mean(survived))
