"""A task's results as a grid."""
