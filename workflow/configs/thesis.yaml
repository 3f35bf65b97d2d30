approximators:
  seeds: 30
  steps: {SimpleGridworld: 5000, WindyGridworld: 20000, CartPole: 20000, LunarLander: 50000}
