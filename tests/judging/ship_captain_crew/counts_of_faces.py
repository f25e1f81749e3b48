from random import randrange

games = int(input("Turns to play: "))
totals = []
for game in range(games):
    want = 6
    score = 0
    for attempt in range(3):
        faces = [0] * 7
        for die in range(want - 1):
            faces[randrange(1, 7)] += 1
        while want > 3 and faces[want] > 0:
            faces[want] -= 1
            want -= 1
        if want == 3:
            for face in range(1, 7):
                score += face * faces[face]
            break
    totals.append(score)
print("Mean score", sum(totals) / games)
