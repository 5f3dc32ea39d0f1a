"""Serves the example history until stopped, after printing how to connect as one line of JSON."""

import argparse
import json
import threading
from contextlib import suppress

from ida_tui.demo import DemoServer, Switches, example_history


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ida_tui.demo", description=__doc__)
    parser.add_argument("--sessions", type=int, default=300, metavar="N")
    parser.add_argument("--tasks", type=int, metavar="N", help="in all; by default about two a session")
    parser.add_argument("--latency", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--team", default="", metavar="NAME,NAME", help="share the sessions out among these")
    parser.add_argument("--port", type=int, default=0, metavar="N", help="by default any free port")
    options = parser.parse_args()
    history = example_history(options.sessions, options.tasks, options.seed)
    team = options.team.split(",") if options.team else []
    server = DemoServer(history, Switches(latency=options.latency, team=team), options.port)
    with suppress(KeyboardInterrupt), server:
        fields = ("url", "token", "client_id", "client_secret")
        print(json.dumps({name: getattr(server, name) for name in fields}), flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
