"""The yardstick for `simulate`: Pig as a plain loop, hold 20 against hold 25."""

from random import randint

GAMES: int = 50_000
GOAL: int = 100


def turn(hold_at: int) -> int:
    total = 0
    while total < hold_at:
        die = randint(1, 6)
        if die == 1:
            return 0
        total += die
    return total


def first_wins() -> bool:
    first = second = 0
    while second < GOAL:
        first += turn(min(20, GOAL - first))
        if first >= GOAL:
            return True
        second += turn(min(25, GOAL - second))
    return False


print(f"hold 20 wins {sum(first_wins() for _ in range(GAMES))} of {GAMES} games")
