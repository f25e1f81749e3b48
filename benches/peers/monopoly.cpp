// Monopoly in plain C++, on <random>. Usage: monopoly ROLLS independent|cycled
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

enum Card { STAY = -1, RAIL = -2, UTILITY = -3, BACK_THREE = -4 };  // any other card names a square
constexpr int GO = 0, JAIL = 10, GO_TO_JAIL = 30;

static std::mt19937 generator(1);

class Pile {
    std::array<int, 16> cards;
    unsigned drawn = 0;
    bool cycled;

  public:
    Pile(std::initializer_list<int> moves, bool cycled) : cycled(cycled) {
        cards.fill(STAY);
        std::copy(moves.begin(), moves.end(), cards.begin());
        std::shuffle(cards.begin(), cards.end(), generator);
    }

    int follow_from(int square) {
        switch (const int card = cards[(cycled ? drawn++ : generator()) % 16]) {
            case STAY: return square;
            case RAIL: return ((square + 5) / 10 * 10 + 5) % 40;
            case UTILITY: return square > 12 && square < 28 ? 28 : 12;
            case BACK_THREE: return square - 3;
            default: return card;
        }
    }
};

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const bool cycled = std::strcmp(argv[2], "cycled") == 0;
    Pile chance({GO, JAIL, 11, 24, 39, 5, RAIL, RAIL, UTILITY, BACK_THREE}, cycled), chest({GO, JAIL}, cycled);
    std::uniform_int_distribution<int> face(1, 6);
    std::array<long, 40> tally{};
    int square = GO, streak = 0;
    for (long left = std::atol(argv[1]); left > 0; --left) {
        const int first = face(generator), second = face(generator);
        streak = first == second ? streak + 1 : 0;
        square = (square + first + second) % 40;
        if (streak == 3 || square == GO_TO_JAIL) square = JAIL;
        streak %= 3;
        if (square == 7 || square == 22 || square == 36) square = chance.follow_from(square);
        if (square == 2 || square == 17 || square == 33) square = chest.follow_from(square);
        ++tally[square];
    }
    for (const long count : tally) std::printf("%ld\n", count);
}
