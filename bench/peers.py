"""Other Textual programs, whose launch ours is set against."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from bench.environments import OUR_SETTINGS, PROGRAMS, install_peer, private_variables
from bench.sampling import Skipped
from bench.scenarios import Figures
from bench.terminal import Terminal


class Peer(NamedTuple):
    name: str
    version: str
    command: tuple[str, ...]
    first_frame: str


PEERS = [
    Peer("posting", "2.11.1", ("posting",), "Collection"),
    Peer("a2a-handler", "0.4.0", ("handler", "tui"), "(?i)connect"),
    Peer("harlequin", "2.17.0", ("harlequin",), "Query Editor"),
]


@cache
def _vetted(peer: Peer, home: Path) -> list[str | Path]:
    """Its command, once a launch with the network refused has shown that it makes no call."""
    program, *arguments = peer.command
    command, log = [install_peer(peer.name, peer.version) / program, *arguments], home / "network.log"
    guard = {"PYTHONPATH": str(PROGRAMS / "guard"), "NETWORK_LOG": str(log)}
    with Terminal(command, private_variables(home) | guard) as app:
        app.wait_for(peer.first_frame)
        app.watch(2)
    if log.exists():
        raise Skipped("it makes network calls at launch")
    return command


def launch(peer: Peer, scratch: Path) -> Figures:
    home = scratch / peer.name
    with Terminal(_vetted(peer, home), private_variables(home) | OUR_SETTINGS) as app:
        yield "launch", app.wait_for(peer.first_frame)
