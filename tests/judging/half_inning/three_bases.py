import random

innings = []
for inning in range(10000):
    first = second = third = 0
    outs = 0
    score = 0
    while outs != 3:
        pitch = random.randint(1, 10)
        if pitch == 10:
            score += first + second + third + 1
            first = second = third = 0
        elif pitch == 9:
            score += second + third
            third = first
            second = 1
            first = 0
        elif pitch >= 7:
            score += third
            third = second
            second = first
            first = 1
        else:
            outs += 1
    innings.append(score)
print("Runs per inning:", sum(innings) / len(innings))
print("Scoreless:", innings.count(0) / len(innings))
