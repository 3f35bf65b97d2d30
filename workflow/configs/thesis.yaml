# Both theses' own settings. They take days of CPU time; results go to results/thesis.

session_length: 20
seeds: [11, 12, 13, 110, 120]

pupil_models:
  kt: {width: 154, step: 0.01}

# 2 horizons × 2 rates × 3 alphas × 5 seeds = 60 runs.
thesis:
  enabled: true
  horizons: [10, 20]
  learning_rates: [0.003, 0.0003]
  alphas: [1.3, 1.7, 2.5]
  warm_up: 400
  agent:
    hidden: 256
    batch: 256
    discount: 0.9
    policy_delay: 100
    tau: 0.005
    noise: 0.09
    noise_clip: 0.2
  task1: {steps: 300000, evaluate_every: 20000, episodes: 5, neighbours: 0.05}
  task2: {sessions: 11600, longest: 40, neighbours: 0.2}

approximators:
  seeds: 30
  steps: {SimpleGridworld: 5000, WindyGridworld: 20000, CartPole: 20000, LunarLander: 50000}
