"""The study of value-function approximators on control tasks, and its grid search."""

control = settings.approximators


def run_memory(job):
    """A Gaussian process holds several square matrices over all that it has stored."""
    return 3000 if (job.environment, job.model) == ("LunarLander", "gp") else 900


rule:
    name: "results/approximators"
    input:
        made("compare_approximators"),


rule:
    name: "results/approximator_tuning"
    input:
        made("tune_approximators"),


rule run_approximator:
    output:
        stamp("approximators/runs/{environment}/{model}/seed{seed}"),
    params:
        settings=lambda job: control.settings_of(job.environment, job.model),
        steps=lambda job: control.steps_of(job.environment),
        episodes=control.episodes,
    log:
        log_file("approximators/runs/{environment}/{model}/seed{seed}"),
    resources:
        mem_mb=run_memory,
    shell:
        RUN


rule compare_approximators:
    input:
        **{
            f"{environment}/{model}": made(
                "run_approximator",
                environment=environment,
                model=model,
                seed=control.seeds_of(environment, model),
            )
            for environment in control.environments
            for model in control.models
        },
    output:
        stamp("approximators/comparison"),
    log:
        log_file("approximators/comparison"),
    resources:
        mem_mb=600,
    shell:
        RUN


rule try_approximator:
    output:
        stamp("approximators/trials/{environment}/{model}/seed{seed}"),
    params:
        candidates=lambda job: control.candidates_of(job.environment, job.model),
        steps=lambda job: control.steps_of(job.environment),
        episodes=control.tuning.episodes,
    log:
        log_file("approximators/trials/{environment}/{model}/seed{seed}"),
    resources:
        mem_mb=run_memory,
    shell:
        RUN


rule tune_approximators:
    input:
        trials=made(
            "try_approximator",
            environment=control.environments,
            model=control.models,
            seed=list(range(control.tuning.seeds)),
        ),
    output:
        stamp("approximators/tuning"),
    log:
        log_file("approximators/tuning"),
    resources:
        mem_mb=400,
    shell:
        RUN
