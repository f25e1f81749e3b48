import random


def count_red(r, b, left):
    if left == 0:
        return 0
    pick = random.choices(["R", "B"], weights=[r, b])[0]
    if pick == "R":
        return 1 + count_red(r + 1, b, left - 1)
    else:
        return count_red(r, b + 1, left - 1)


samples = [count_red(2, 3, 8) for _ in range(10000)]
print(f"mean = {sum(samples) / len(samples):.3f}")
