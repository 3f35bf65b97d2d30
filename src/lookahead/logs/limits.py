"""The most that the reader takes on, all well above the largest public logs."""

MIB = 2**20

MOST_EXERCISES = 1_000_000
MOST_SKILLS = 100_000
MOST_SKILLS_OF_ONE_EXERCISE = 100
LONGEST_LINE = 8 * MIB
LARGEST_UNPACKED = 32 * 1024 * MIB
# Logs pack 5 to 30 times. A small file may pack better, as it cannot fill the memory.
TIGHTEST_PACKING = 200
HARMLESS_UNPACKED = 64 * MIB
