"""Where the workflow and a study's first files are."""

from lookahead.pipeline.hashes import PACKAGE

_CHECKOUT = PACKAGE.parents[1]

# A wheel carries copies. An editable install uses the checkout's own, so that edits count.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else _CHECKOUT
RULES = TEMPLATE / "workflow/rules/study.smk"
