# Snakemake owns the graph and reruns only what changed, so every output persists between runs.
stages:
  logs:
    desc: Keeps data/raw in DVC, so that `dvc pull` brings the logs back.
    cmd: python -m lookahead.pipeline.source
    outs:
      - data/raw: {persist: true}

  sequencing:
    desc: From the logs to the verdict, the report and the policy.
    cmd: snakemake --cores all results/figures
    deps:
      - data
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
