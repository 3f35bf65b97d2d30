"""Read the settings, then every phase's rules. See lookahead.pipeline.graph for their words."""

import sys
from pathlib import Path

from lookahead.errors import InputError
from lookahead.pipeline.graph import RUN, Graph, checked, given
from lookahead.pipeline.job import FAILURES
from lookahead.pipeline.params import read_settings, results_folder

try:
    config_files = [Path(file) for file in workflow.overwrite_configfiles]
    settings = read_settings([Path("params.yaml"), *config_files], workflow.config_settings.config)
    graph = Graph(workflow, results_folder(config_files))
except InputError as error:
    sys.exit(str(error))

made, after, stamp, log_file = graph.made, graph.after, graph.stamp, graph.log_file


include: "logs.smk"
include: "pupils.smk"
include: "thesis.smk"
include: "policies.smk"
include: "validation.smk"
include: "approximators.smk"


onsuccess:
    graph.print_ending()


onerror:
    if FAILURES.exists():
        print(f"\n{FAILURES.read_text(encoding='utf-8')}", file=sys.stderr)
