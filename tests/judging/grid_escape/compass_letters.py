import random

walks = int(input("How many walks? "))
lengths = []
for w in range(walks):
    east = 0
    north = 0
    count = 0
    while abs(east) <= 2 and abs(north) <= 2:
        direction = random.choice("NSEW")
        if direction == "N":
            north += 1
        elif direction == "S":
            north -= 1
        elif direction == "E":
            east += 1
        else:
            east -= 1
        count += 1
    lengths.append(count)
print("Average steps:", sum(lengths) / walks)
print("Longest walk:", max(lengths))
