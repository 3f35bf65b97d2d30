"""The planner, the comparison of all policies, the verdict, and what is published."""

from lookahead.plugins import plugin_files

comparison = settings.comparison
try:
    regressors = [tutor.name for tutor in comparison.approximators if "." in tutor.name]
    plugins = plugin_files([*comparison.policies, *comparison.judges, *regressors])
except InputError as error:
    sys.exit(str(error))


for spelling in ("results/figures", "results/figures/"):

    rule:
        name: spelling
        input:
            made("publish"),
            made("export_policy"),


rule:
    name: "results/policy"
    input:
        made("export_policy"),


rule train_planner:
    input:
        answers=made("answers"),
        target=made("target"),
        logistic=made("fit_logistic", fit="teach"),
        bkt=made("fit_bkt", fit="teach"),
    output:
        stamp("sequencing/planner/seed{seed}"),
    params:
        planner=settings.planner,
        session_length=settings.session_length,
        most_answers=models.most_answers,
        device=settings.device,
    log:
        log_file("sequencing/planner/seed{seed}"),
    resources:
        mem_mb=memory(1500),
    shell:
        RUN


rule compare:
    input:
        answers=made("answers"),
        target=made("target"),
        logistic=made("fit_logistic", fit="teach"),
        bkt=made("fit_bkt", fit="teach"),
        logistic_tracker=made("fit_logistic", fit="train"),
        bkt_tracker=made("fit_bkt", fit="train"),
        planners=made("train_planner", seed=settings.seeds),
        thesis=made("thesis_agents", only_if=thesis.enabled),
        kt=made("fit_kt", fit="train", only_if=thesis.enabled),
        plugins=given(plugins),
        **{f"{name}_judge": made(f"fit_{name}", fit="judge") for name in ("logistic", "bkt", "dkt")},
    output:
        stamp("sequencing/comparison"),
    params:
        comparison=comparison,
        horizons=settings.horizons,
        session_length=settings.session_length,
        seeds=settings.seeds,
        least_answers=settings.planner.least_answers,
        most_answers=models.most_answers,
    log:
        log_file("sequencing/comparison"),
    resources:
        mem_mb=memory(2000),
    shell:
        RUN


rule verdict:
    input:
        comparison=made("compare"),
    output:
        stamp("sequencing/verdict"),
    params:
        margin=settings.verdict.margin,
    log:
        log_file("sequencing/verdict"),
    resources:
        mem_mb=400,
    shell:
        RUN


rule export_policy:
    input:
        answers=made("answers"),
        target=made("target"),
        logistic=made("fit_logistic", fit="teach"),
        bkt=made("fit_bkt", fit="teach"),
        comparison=made("compare"),
        verdict=made("verdict"),
    output:
        stamp("sequencing/policy"),
    params:
        logs=settings.logs,
        planner=settings.planner,
        seed=settings.seeds[0],
        session_length=settings.session_length,
        most_answers=models.most_answers,
        device=settings.device,
    log:
        log_file("sequencing/policy"),
    resources:
        mem_mb=memory(1500),
    shell:
        RUN


rule publish:
    input:
        answers=made("answers"),
        target=made("target"),
        scores=made("score_models"),
        logistic=made("fit_logistic", fit="teach"),
        bkt=made("fit_bkt", fit="teach"),
        comparison=made("compare"),
        verdict=made("verdict"),
        thesis=made("thesis_results", only_if=thesis.enabled),
    output:
        stamp("sequencing/report"),
    params:
        settings=settings.model_dump(exclude={"approximators", "validation"}),
    log:
        log_file("sequencing/report"),
    resources:
        mem_mb=memory(700),
    shell:
        RUN
