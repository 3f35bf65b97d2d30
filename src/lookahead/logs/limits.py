"""The most that the reader takes on, all well above the largest public logs."""

MIB, GIB = 2**20, 2**30

MOST_EXERCISES = 1_000_000
MOST_SKILLS = 100_000
MOST_SKILLS_OF_ONE_EXERCISE = 100
MOST_CELLS_OF_A_SHEET = 100_000_000  # Up to its furthest value, empty cells included.
LONGEST_LINE = 8 * MIB
LARGEST_UNPACKED = 32 * GIB
# Logs pack 5 to 30 times. A small file may pack better, as it cannot fill the memory.
TIGHTEST_PACKING = 200
HARMLESS_UNPACKED = 64 * MIB
