# The study's settings. docs/parameters.md lists them all.

target_skill: null           # The skill to teach. null: the one with the most exercises.
session_length: 20           # Exercises in one session.
horizons: [1, 2, 5, 10, 20]  # How many exercises ahead to look.
seeds: [11, 12, 13]          # Every agent is trained once for each.
device: auto                 # auto, cpu or cuda.

# A simulated school, studied only while data/raw holds no log. Its kind is one of
# prerequisite, chain, no-prerequisite, null-effect and mastery. With none, logs are required.
example:
  kind: prerequisite
  pupils: 5000
  seed: 0

# `lookahead check` shows how your logs are read, and says when one of these is needed.
logs:
  columns:                   # Your names for them. null: go by the usual names.
    pupil: null
    exercise: null
    correct: null
    skill: null
    time: null
  pass_mark: null            # The lowest mark that counts as right.

split:
  seed: 0                    # Decides which pupils are held out.

pupil_models:
  kt:
    width: 32
  dkt:
    width: 64

planner:
  sweeps: 160                # More trains longer.
  pessimism: 0.5             # More keeps closer to what the logs are sure of.

comparison:
  starts: 1000               # Simulated sessions of each policy under each judge.
  policies: []               # Your own, by import path, such as plugins.mine.easiest_first.
  judges: []                 # Your own pupil models, likewise.

verdict:
  margin: 0.01               # The least gain that counts.

# The thesis's own method, at a laptop's size. workflow/configs/thesis.yaml has its full size.
thesis:
  enabled: true
  learning_rates: [0.003]
  alphas: [1.7]
  task1:
    steps: 3000

# The second study: snakemake --cores all results/approximators
approximators:
  seeds: 3                   # Runs of each model on each task.
