import random


def game_winner(host):
    if host == "Hawks":
        hawks_percent = 70
    else:
        hawks_percent = 40
    if random.randrange(100) < hawks_percent:
        return "Hawks"
    return "Bears"


def series_winner():
    wins = {"Hawks": 0, "Bears": 0}
    for game in range(1, 8):
        if 3 <= game <= 5:
            winner = game_winner("Bears")
        else:
            winner = game_winner("Hawks")
        wins[winner] += 1
        if wins[winner] == 4:
            break
    return winner


champions = []
for _ in range(10000):
    champions.append(series_winner())
print("Hawks:", champions.count("Hawks") / len(champions))
