from lookahead.logs.files import find_logs
from lookahead.pipeline.source import RAW, require_logs_or_example

raw_files = find_logs(RAW)
if raw_files:
    # A guess on the safe side: a packed log holds an answer in every 4 bytes, a plain one in 20.
    answers_expected = sum(
        file.stat().st_size // (4 if file.suffix in (".gz", ".zip", ".parquet") else 20)
        for file in raw_files
    )
else:
    answers_expected = settings.example.pupils * settings.example.answers


def memory(megabytes, bytes_per_answer=30):
    return megabytes + answers_expected * bytes_per_answer // 2**20


rule example:
    output:
        stamp("sequencing/example"),
    params:
        school=settings.example,
    log:
        log_file("sequencing/example"),
    resources:
        mem_mb=memory(300, 80),
    shell:
        RUN


rule answers:
    input:
        raw=given(raw_files),
        example=made("example", only_if=not raw_files),
        source=checked(lambda: require_logs_or_example(graph.results, bool(settings.example.kind))),
    output:
        stamp("sequencing/answers"),
    params:
        logs=settings.logs,
        split=settings.split,
    log:
        log_file("sequencing/answers"),
    threads: 4
    resources:
        mem_mb=memory(400, 160),
    shell:
        RUN


rule target:
    input:
        answers=made("answers"),
    output:
        stamp("sequencing/target"),
    params:
        target_skill=settings.target_skill,
    log:
        log_file("sequencing/target"),
    resources:
        mem_mb=memory(200),
    shell:
        RUN
