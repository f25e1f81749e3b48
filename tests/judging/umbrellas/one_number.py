from random import choice

WEATHER = ["rain", "rain", "rain", "dry", "dry"]
OWNED = 3

at_hand = OWNED
wet_trips = 0
steps = 100000
for step in range(steps):
    sky = choice(WEATHER)
    if at_hand == 0:
        if sky == "rain":
            wet_trips += 1
        at_hand = OWNED
    elif sky == "rain":
        at_hand = OWNED - at_hand + 1
    else:
        at_hand = OWNED - at_hand
print(wet_trips / steps)
