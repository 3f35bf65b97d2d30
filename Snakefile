include: "workflow/rules/study.smk"


workflow.default_target = "results/figures"
