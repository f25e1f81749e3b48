import random

spinner_choices = [-1, -2, -3, -4, 2, 2, 10]
games = 5000
all_turns = []

for g in range(games):
    cherries_on_tree = 10
    turns = 0
    while cherries_on_tree > 0:
        index = random.randrange(0, 7)
        cherries_on_tree += spinner_choices[index]
        if cherries_on_tree > 10:
            cherries_on_tree = 10
        turns += 1
    all_turns.append(turns)

print("Average turns:", sum(all_turns) / games)
