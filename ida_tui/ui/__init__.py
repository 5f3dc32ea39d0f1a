"""The browser. Textual is imported nowhere else."""
