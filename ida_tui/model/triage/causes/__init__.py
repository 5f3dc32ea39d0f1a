"""From a failure's reason to its cause, in two steps.

`read_fault` reads one reason, and its result can be stored. `Causes` then takes the faults of the whole
history, and joins those that differ only in a name which neither showed to be one.
"""
