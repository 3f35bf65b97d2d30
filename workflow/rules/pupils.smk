models = settings.pupil_models
refits = {"train": 0, "teach": settings.planner.refits, "judge": settings.comparison.refits}


rule fit_kt:
    input:
        answers=made("answers"),
        embeddings=given([models.kt.embeddings]),
        target=after("fit_kt", made("target")),
    output:
        stamp("sequencing/kt/{fit}"),
    params:
        model=models.kt,
        most_answers=models.most_answers,
    log:
        log_file("sequencing/kt/{fit}"),
    resources:
        mem_mb=memory(1200),
    shell:
        RUN


rule fit_dkt:
    input:
        answers=made("answers"),
        target=after("fit_dkt", made("target")),
    output:
        stamp("sequencing/dkt/{fit}"),
    params:
        model=models.dkt,
        most_answers=models.most_answers,
        refits=lambda job: (refits[job.fit] + 2) // 3,
        device=settings.device,
    log:
        log_file("sequencing/dkt/{fit}"),
    resources:
        mem_mb=memory(1100),
    shell:
        RUN


rule fit_logistic:
    input:
        answers=made("answers"),
        target=after("fit_logistic", made("target")),
    output:
        stamp("sequencing/logistic/{fit}"),
    params:
        model=models.logistic,
        refits=lambda job: refits[job.fit],
        linked=models.linked_skills,
        most_answers=models.most_answers,
    log:
        log_file("sequencing/logistic/{fit}"),
    resources:
        mem_mb=memory(600),
    shell:
        RUN


rule fit_bkt:
    input:
        answers=made("answers"),
        target=after("fit_bkt", made("target")),
    output:
        stamp("sequencing/bkt/{fit}"),
    params:
        model=models.bkt,
        refits=lambda job: refits[job.fit],
        linked=models.linked_skills,
        most_answers=models.most_answers,
    log:
        log_file("sequencing/bkt/{fit}"),
    resources:
        mem_mb=memory(600),
    shell:
        RUN


rule score_models:
    input:
        answers=made("answers"),
        target=made("target"),
        **{name: made(f"fit_{name}", fit="train") for name in ("kt", "dkt", "logistic", "bkt")},
    output:
        stamp("sequencing/scores"),
    params:
        most_answers=models.most_answers,
    log:
        log_file("sequencing/scores"),
    resources:
        mem_mb=memory(1200),
    shell:
        RUN
