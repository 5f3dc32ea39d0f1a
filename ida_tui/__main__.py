"""`python -m ida_tui`."""

from ida_tui.cli.entry import main

main()
