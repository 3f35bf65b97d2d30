# snakemake --workflow-profile slurm results/figures     (docs/clusters.md)
executor: slurm
jobs: 100
latency-wait: 60
default-resources:
  mem_mb: 1000
  runtime: 720  # Minutes.
  # slurm_account: my-account
  # slurm_partition: my-partition
scheduler: greedy

# Stamps decide what reruns, and the study holds a lock of its own (docs/architecture.md).
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
