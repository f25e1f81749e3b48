import random


def bat_from(outs, runners):
    if outs == 3:
        return 0
    hit = random.choices([0, 1, 2, 4], weights=[60, 20, 10, 10])[0]
    if hit == 0:
        return bat_from(outs + 1, runners)
    home = 0
    still_on = []
    for base in runners + [0]:
        if base + hit > 3:
            home += 1
        else:
            still_on.append(base + hit)
    return home + bat_from(outs, still_on)


results = [bat_from(0, []) for _ in range(10000)]
print("Average:", sum(results) / len(results), "Best:", max(results))
