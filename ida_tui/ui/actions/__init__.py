"""What keys do to a task, on whichever screen it is selected."""
