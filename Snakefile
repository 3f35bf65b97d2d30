include: "workflow/rules/study.smk"
