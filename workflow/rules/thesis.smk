"""The sequencing thesis's method: replay, TD3+BC over a grid, Task 2 and its figures."""

thesis = settings.thesis
grid = dict(rate=thesis.learning_rates, alpha=thesis.alphas, seed=settings.seeds)
trained_runs = made("thesis_train", horizon=thesis.horizons or settings.horizons[-2:], **grid)
mended_runs = made("thesis_train_mended", **grid)

THESIS = "sequencing/thesis"
GRID_POINT = "rate{rate}-alpha{alpha}-seed{seed}"
states_mb = min(thesis.transitions, answers_expected) * settings.pupil_models.kt.width * 4 // 2**20


rule thesis_experience:
    input:
        answers=made("answers"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
    output:
        stamp(f"{THESIS}/experience"),
    params:
        transitions=thesis.transitions,
    log:
        log_file(f"{THESIS}/experience"),
    resources:
        mem_mb=memory(600) + 2 * states_mb,
    shell:
        RUN


rule thesis_starts:
    input:
        answers=made("answers"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
        dkt=made("fit_dkt", fit="train"),
    output:
        stamp(f"{THESIS}/starts"),
    params:
        warm_up=thesis.warm_up,
    log:
        log_file(f"{THESIS}/starts"),
    resources:
        mem_mb=memory(1100, 50),
    shell:
        RUN


rule thesis_gains:
    input:
        answers=made("answers"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
        logistic=made("fit_logistic", fit="teach"),
    output:
        stamp(f"{THESIS}/gains"),
    params:
        transitions=thesis.transitions,
        warm_up=thesis.warm_up,
    log:
        log_file(f"{THESIS}/gains"),
    resources:
        mem_mb=memory(1500),
    shell:
        RUN


rule thesis_train:
    input:
        experience=made("thesis_experience"),
        starts=made("thesis_starts"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
        dkt=made("fit_dkt", fit="train"),
    output:
        stamp(THESIS + "/rl{horizon}/" + GRID_POINT),
    params:
        agent=thesis.agent,
        task1=thesis.task1,
        device=settings.device,
    log:
        log_file(THESIS + "/rl{horizon}/" + GRID_POINT),
    resources:
        mem_mb=1600 + states_mb,
    shell:
        RUN


rule thesis_train_mended:
    input:
        experience=made("thesis_experience"),
        gains=made("thesis_gains"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
        logistic=made("fit_logistic", fit="teach"),
    output:
        stamp(f"{THESIS}/mended/{GRID_POINT}"),
    params:
        agent=thesis.agent,
        task1=thesis.task1,
        device=settings.device,
        session_length=settings.session_length,
    log:
        log_file(f"{THESIS}/mended/{GRID_POINT}"),
    resources:
        mem_mb=1600 + states_mb,
    shell:
        RUN


rule thesis_agents:
    input:
        trained=trained_runs,
        mended=mended_runs,
    output:
        stamp(f"{THESIS}/agents"),
    log:
        log_file(f"{THESIS}/agents"),
    resources:
        mem_mb=200,
    shell:
        RUN


rule thesis_task2:
    input:
        answers=made("answers"),
        target=made("target"),
        kt=made("fit_kt", fit="train"),
        dkt=made("fit_dkt", fit="train"),
        trained=trained_runs,
    output:
        stamp(f"{THESIS}/task2"),
    params:
        task2=thesis.task2,
    log:
        log_file(f"{THESIS}/task2"),
    resources:
        mem_mb=memory(1100),
    shell:
        RUN


rule thesis_results:
    input:
        answers=made("answers"),
        starts=made("thesis_starts"),
        task2=made("thesis_task2"),
        trained=trained_runs,
        mended=mended_runs,
    output:
        stamp(f"{THESIS}/results"),
    log:
        log_file(f"{THESIS}/results"),
    resources:
        mem_mb=500,
    shell:
        RUN
