from random import random


def simulate():
    red = 2
    total = 5
    while total < 13:
        p = red / total
        if random() < p:
            red = red + 1
        total = total + 1
    return red - 2


def main():
    n = int(input("Trials: "))
    grand_total = 0
    for i in range(n):
        grand_total = grand_total + simulate()
    print("Mean reds drawn:", grand_total / n)


main()
