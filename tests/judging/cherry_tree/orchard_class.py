import random


class Orchard:
    def __init__(self):
        self.tree = 10
        self.bucket = 0

    def pick(self, n):
        n = min(n, self.tree)
        self.tree -= n
        self.bucket += n

    def put_back(self, n):
        n = min(n, self.bucket)
        self.bucket -= n
        self.tree += n

    def spin(self):
        part = random.randrange(7)
        if part < 4:
            self.pick(part + 1)
        elif part < 6:
            self.put_back(2)
        else:
            self.put_back(self.bucket)


spin_counts = []
for _ in range(3000):
    orchard = Orchard()
    count = 0
    while orchard.tree > 0:
        orchard.spin()
        count += 1
    spin_counts.append(count)
print(min(spin_counts), sum(spin_counts) / len(spin_counts), max(spin_counts))
