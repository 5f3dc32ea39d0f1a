"""On PYTHONPATH, it refuses a program's network calls and lists them in the file that NETWORK_LOG names."""

import os
import sys

_CALLS = {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto", "socket.sendmsg"}


def _refuse(event: str, _arguments: tuple[object, ...]) -> None:
    if event in _CALLS:
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, file=log)
        raise OSError("no network in a benchmark")


sys.addaudithook(_refuse)
