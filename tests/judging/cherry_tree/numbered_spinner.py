from random import randint


def play():
    basket = 0
    turn = 0
    while True:
        turn = turn + 1
        s = randint(1, 7)
        if s <= 4:
            basket = basket + s
        elif s == 5 or s == 6:
            if basket >= 2:
                basket = basket - 2
            else:
                basket = 0
        else:
            basket = 0
        if basket >= 10:
            return turn


n = int(input("Games to simulate: "))
total = 0
for i in range(n):
    total += play()
print("A game takes about", round(total / n, 2), "spins")
