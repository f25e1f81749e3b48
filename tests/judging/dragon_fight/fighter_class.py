import random


class Fighter:
    def __init__(self, hp, to_hit, damage_die, can_crit):
        self.hp = hp
        self.to_hit = to_hit
        self.damage_die = damage_die
        self.can_crit = can_crit

    def alive(self):
        return self.hp > 0

    def attack(self, other):
        roll = random.randint(1, 20)
        if roll < self.to_hit:
            return
        damage = random.randint(1, self.damage_die)
        if self.can_crit and roll == 20:
            damage *= 2
        other.hp -= damage


def battle():
    knight = Fighter(10, 8, 6, True)
    dragon = Fighter(14, 12, 8, False)
    while knight.alive() and dragon.alive():
        knight.attack(dragon)
        if dragon.alive():
            dragon.attack(knight)
    return knight.alive()


victories = 0
for _ in range(10000):
    if battle():
        victories += 1
print(f"The knight won {victories} of 10000 battles")
