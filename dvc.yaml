# Snakemake owns the graph and reruns only what changed, so every output persists between runs.
stages:
  # data/raw.dvc tracks the logs. Were they a stage's output, `dvc exp run` would delete new ones.
  prepare:
    desc: Makes the folder data/raw, which git cannot carry.
    cmd: python -m lookahead.pipeline.source
    outs:
      - data/.prepared

  sequencing:
    desc: From the logs to the verdict, the report and the policy.
    cmd: snakemake --cores all results/figures
    deps:
      - data/.prepared  # First, because DVC visits these in order.
      - data/raw
      - data
      - plugins
      - Snakefile
      - workflow/rules
      - src/lookahead
    params:
      - params.yaml:
    outs:
      - results/work/sequencing: {persist: true}
      - results/figures: {persist: true}
      - results/tables: {persist: true}
      - results/policy: {persist: true}
      - results/report.html: {persist: true}
    metrics:
      - results/metrics.json: {persist: true}

  approximators:
    desc: Value-function approximators on control tasks.
    cmd: snakemake --cores all results/approximators
    deps:
      - Snakefile
      - workflow/rules
      - src/lookahead
    params:
      - params.yaml:
    outs:
      - results/work/approximators: {persist: true}
      - results/approximators: {persist: true}

plots:
  - results/tables/gain_by_horizon.csv:
      title: Gain over the 80% rule, by horizon
      template: scatter
      x: horizon
      y: gain
  - results/tables/calibration.csv:
      title: Share of right answers, by predicted chance
      template: scatter
      x: chance
      y: share_correct
