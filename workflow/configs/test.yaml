approximators:
  environments: [CartPole]
  models: [tree, online_gp]
  seeds: 2
  steps: {CartPole: 200}
  episodes: 2
  changes: {all: {tree: {batch: 64, period: 10}}}
  tuning: {seeds: 1, factors: [2]}
