// Pig at hold 20 in plain C++, on the C library's rand(). Usage: pig TURNS
#include <array>
#include <cstdio>
#include <cstdlib>

constexpr int HOLD = 20;

static int turn_score() {
    for (int score = 0;;) {
        const int face = 1 + std::rand() % 6;
        if (face == 1) return 0;
        score += face;
        if (score >= HOLD) return score;
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    std::array<long, HOLD + 6> tally{};
    for (long left = std::atol(argv[1]); left > 0; --left) ++tally[turn_score()];
    for (const long count : tally) std::printf("%ld\n", count);
}
