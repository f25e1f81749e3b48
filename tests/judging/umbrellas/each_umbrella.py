import random

where = ["home", "home", "home"]
me = "home"


def other(place):
    if place == "home":
        return "work"
    return "home"


def journey():
    global me
    wet = False
    if random.uniform(0, 100) < 60:
        wet = True
        for i in range(len(where)):
            if where[i] == me:
                where[i] = other(me)
                wet = False
                break
    me = other(me)
    return wet


journeys = 100000
unlucky = 0
for j in range(journeys):
    if journey():
        unlucky = unlucky + 1
print("I got wet", 100 * unlucky / journeys, "percent of the time")
