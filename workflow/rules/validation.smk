"""Whole studies of simulated schools, each set beside its school's truth."""

from lookahead.pipeline.hashes import hash_code, hash_value

SCHOOL = "validation/{kind}/{pupils}/seed{seed}"
STUDY_STAGES = [
    *("example", "answers", "target", "fit_dkt", "fit_logistic", "fit_bkt"),
    *("train_planner", "compare", "verdict", "export_policy"),
]


rule:
    name: "results/validation"
    input:
        made("validate"),


rule validate_school:
    output:
        stamp(SCHOOL),
    params:
        settings=settings.model_dump(exclude={"approximators", "thesis", "validation", "logs", "target_skill"}),
        new_pupils=settings.validation.new_pupils,
        studies=str(graph.results / "work/validation-studies"),
        code=lambda job: hash_value([hash_code(f"lookahead.stages.{s}") for s in STUDY_STAGES]),
    log:
        log_file(SCHOOL),
    resources:
        mem_mb=2000,
    shell:
        RUN


rule validate:
    input:
        **{
            f"{kind}/{pupils}/{seed}": made("validate_school", kind=kind, pupils=pupils, seed=seed)
            for kind, pupils, seed in settings.validation.plan(settings.example.pupils)
        },
    output:
        stamp("validation/summary"),
    log:
        log_file("validation/summary"),
    resources:
        mem_mb=400,
    shell:
        RUN
