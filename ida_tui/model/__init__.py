"""Sessions, tasks, traces and queries, and what follows from them. No I/O."""
