"""Screen 4: how many tasks, how many fail, and how long they take."""
