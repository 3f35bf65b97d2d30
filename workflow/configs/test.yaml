# Every rule at the smallest size that runs. Its figures mean nothing; they go to results/test.

session_length: 4
horizons: [1, 4]
seeds: [11]
device: cpu

example: {pupils: 500, answers: 80, skills: 3, exercises: 36}

pupil_models:
  kt: {width: 4, epochs: 1}
  dkt: {width: 8, epochs: 1}
  logistic: {epochs: 2}
  bkt: {epochs: 2}

planner: {sweeps: 4, hidden: 8, width: 4, refits: 1}
comparison: {starts: 24, refits: 2}

thesis:
  horizons: [4]
  agent: {hidden: 8, batch: 32}
  task1: {steps: 20, evaluate_every: 10, episodes: 4}
  task2: {sessions: 20, longest: 10}

approximators:
  environments: [CartPole]
  models: [tree, online_gp]
  seeds: 2
  steps: {CartPole: 200}
  episodes: 2
  changes: {all: {tree: {batch: 64, period: 10}}}
  tuning: {seeds: 1, factors: [2]}
