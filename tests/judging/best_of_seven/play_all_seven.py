import random

# Playing out the dead games does not change who takes the series.
schedule = "HHAAAHH"
series = 10000
titles = 0
for s in range(series):
    victories = 0
    for venue in schedule:
        roll = random.randint(1, 10)
        if venue == "H" and roll <= 7:
            victories += 1
        elif venue == "A" and roll <= 4:
            victories += 1
    if victories >= 4:
        titles += 1
print("Won", titles, "of", series, "series")
