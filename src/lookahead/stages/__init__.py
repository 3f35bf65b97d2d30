"""One thin module per Snakemake rule: read files, call the library, write files."""
