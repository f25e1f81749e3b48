from random import randrange

fights = int(input("How many fights? "))
wins = 0
for f in range(fights):
    my_hp = 10
    dragon_hp = 14
    turn = "knight"
    while my_hp > 0 and dragon_hp > 0:
        d20 = randrange(1, 21)
        if turn == "knight":
            if d20 > 7:
                hit = randrange(1, 7)
                if d20 == 20:
                    hit = hit * 2
                dragon_hp = dragon_hp - hit
            turn = "dragon"
        else:
            if d20 > 11:
                my_hp = my_hp - randrange(1, 9)
            turn = "knight"
    if my_hp > 0:
        wins = wins + 1
print("Win rate:", wins / fights)
