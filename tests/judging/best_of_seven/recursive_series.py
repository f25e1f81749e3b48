from random import uniform

CHANCES = [0.7, 0.7, 0.4, 0.4, 0.4, 0.7, 0.7]


def series(us, them):
    if us == 4:
        return 1
    if them == 4:
        return 0
    if uniform(0, 1) < CHANCES[us + them]:
        return series(us + 1, them)
    return series(us, them + 1)


n = int(input("Number of series: "))
total = 0
for _ in range(n):
    total += series(0, 0)
print(f"Chance of taking the series: {total / n:.4f}")
