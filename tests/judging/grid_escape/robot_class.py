from random import randint


class Robot:
    def __init__(self):
        self.row = 3
        self.col = 3
        self.moves = 0

    def move(self):
        way = randint(1, 4)
        if way == 1:
            self.row -= 1
        if way == 2:
            self.row += 1
        if way == 3:
            self.col -= 1
        if way == 4:
            self.col += 1
        self.moves += 1

    def fell_off(self):
        return self.row < 1 or self.row > 5 or self.col < 1 or self.col > 5


times = []
for run in range(5000):
    robot = Robot()
    while not robot.fell_off():
        robot.move()
    times.append(robot.moves)
print("The robot lasts", sum(times) / len(times), "moves on average")
