import random


class Urn:
    def __init__(self, red, blue):
        self.balls = {"red": red, "blue": blue}

    def size(self):
        return self.balls["red"] + self.balls["blue"]

    def take(self):
        if random.randrange(self.size()) < self.balls["red"]:
            colour = "red"
        else:
            colour = "blue"
        self.balls[colour] -= 1
        return colour

    def put(self, colour, how_many):
        self.balls[colour] += how_many


def experiment():
    urn = Urn(2, 3)
    seen = 0
    for _ in range(8):
        colour = urn.take()
        urn.put(colour, 2)
        if colour == "red":
            seen += 1
    return seen


histogram = {k: 0 for k in range(9)}
for _ in range(5000):
    histogram[experiment()] += 1
print(histogram)
