import random

TRIALS = 10000
outcomes = []
for trial in range(TRIALS):
    urn = ["red"] * 2 + ["blue"] * 3
    reds = 0
    for draw in range(8):
        ball = random.choice(urn)
        urn.append(ball)
        if ball == "red":
            reds += 1
    outcomes.append(reds)

print("Average number of reds:", sum(outcomes) / TRIALS)
for k in range(9):
    print(k, outcomes.count(k) / TRIALS)
