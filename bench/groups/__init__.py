"""One module for each group of rows. Each has `rows(bench)`, which measures as it yields."""
