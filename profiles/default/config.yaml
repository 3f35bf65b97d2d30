# Snakemake reads this by itself when it runs in this folder.
__use_yte__: true
__definitions__:
  - import joblib, psutil

cores: all
# `--cores 32` on a laptop must not start 32 jobs: these caps are the machine's real size.
max-threads: ?joblib.cpu_count()
resources:
  cpus: ?joblib.cpu_count()
  mem_mb: ?int(psutil.virtual_memory().total * 0.8 / 2**20)
default-resources:
  cpus: threads
  mem_mb: 1000
scheduler: greedy

# Stamps decide what reruns, and the study holds a lock of its own (docs/architecture.md).
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
