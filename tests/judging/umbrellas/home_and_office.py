import random

trips = int(input("Number of trips: "))
home = 3
office = 0
at_home = True
wet = 0
for t in range(trips):
    raining = random.randint(1, 10) <= 6
    if at_home:
        if raining and home == 0:
            wet += 1
        elif raining:
            home -= 1
            office += 1
        at_home = False
    else:
        if raining and office == 0:
            wet += 1
        elif raining:
            office -= 1
            home += 1
        at_home = True
print("Fraction of trips in the rain without an umbrella:", wet / trips)
