example:
  kind: prerequisite
seeds: [11, 12, 13]
