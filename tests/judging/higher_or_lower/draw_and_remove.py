import random

rounds = int(input("How many rounds? "))
scores = []
for r in range(rounds):
    cards = [1, 2, 3, 4, 5, 6, 7, 8]
    current = random.choice(cards)
    cards.remove(current)
    score = 0
    playing = True
    while playing and len(cards) > 0:
        if current < 5:
            guess = "higher"
        else:
            guess = "lower"
        new = random.choice(cards)
        cards.remove(new)
        if guess == "higher" and new > current:
            score += 1
        elif guess == "lower" and new < current:
            score += 1
        else:
            playing = False
        current = new
    scores.append(score)
print("Average streak:", sum(scores) / rounds)
