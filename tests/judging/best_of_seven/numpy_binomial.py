import numpy as np

P_HOME = 0.7
P_AWAY = 0.4


def takes_series():
    home_wins = np.random.binomial(4, P_HOME)
    away_wins = np.random.binomial(3, P_AWAY)
    total_wins = home_wins + away_wins
    return total_wins > 3


trials = 10000
count = 0
for t in range(trials):
    if takes_series():
        count += 1
print("Estimate:", count / trials)
