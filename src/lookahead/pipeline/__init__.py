"""Keys and stamps: what lets Snakemake and DVC agree on which results are current."""
