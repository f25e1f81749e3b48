/* Wrong on purpose: it rolls again when the total is exactly the hold value. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int hold, turns, tally[1000] = {0};
    printf("What value should we hold at? ");
    scanf("%d", &hold);
    printf("Hold-at-N turn simulations? ");
    scanf("%d", &turns);

    srand(333);
    for (int i = 0; i < turns; i++) {
        int total = 0, face = 0;
        while (face != 1 && total <= hold) total += face = rand() % 6 + 1;
        tally[face == 1 ? 0 : total]++;
    }
    printf("\nScore\tEstimated Probability\n");
    for (int score = 0; score < 1000; score++)
        if (tally[score]) printf("%d\t%.6f\n", score, 1.0 * tally[score] / turns);
}
