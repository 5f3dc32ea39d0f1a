"""What the steps of a task returned, and the figures of its report."""
