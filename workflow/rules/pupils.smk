models = settings.pupil_models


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
        mem_mb=memory(900),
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
        device=settings.device,
    log:
        log_file("sequencing/dkt/{fit}"),
    resources:
        mem_mb=memory(900),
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
        linked=models.linked_skills,
        most_answers=models.most_answers,
    log:
        log_file("sequencing/bkt/{fit}"),
    resources:
        mem_mb=memory(600),
    shell:
        RUN
