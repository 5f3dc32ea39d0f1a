"""What went wrong in tasks, and how often."""
