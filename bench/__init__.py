"""`make bench`: the installed program, timed through a real terminal beside its yardsticks."""
