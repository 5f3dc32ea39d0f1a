"""Screen 3: failed tasks, grouped by cause."""
