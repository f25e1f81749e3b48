from random import randint

hands = int(input("How many hands should the dealer play? "))
counts = {}
for i in range(hands):
    points = 0
    aces = 0
    done = False
    while not done:
        c = randint(1, 13)
        if c == 1:
            points = points + 11
            aces = aces + 1
        elif c > 10:
            points = points + 10
        else:
            points = points + c
        while points > 21 and aces > 0:
            points = points - 10
            aces = aces - 1
        if points >= 17:
            done = True
    if points > 21:
        points = 0
    counts[points] = counts.get(points, 0) + 1

for key in sorted(counts):
    print(key, round(100 * counts[key] / hands, 1), "%")
