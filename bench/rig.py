"""What a group works with: the installed program, a served account and its private folders."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench.accounts import Account
from bench.environments import OUR_SETTINGS, PROGRAMS, WORK, note, private_variables
from bench.sampling import Failed, Figure
from bench.server import LATENCY, Server
from bench.terminal import Terminal


def time_command(
    command: Sequence[str | Path], variables: Mapping[str, str], expected: str, patience: float = 120
) -> Figure:
    """From launch to exit, with the output in a pipe."""
    began = time.monotonic()
    try:
        done = subprocess.run(
            command, env=variables, cwd=variables["HOME"], input=b"", capture_output=True, timeout=patience
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"not done in {patience} s") from None
    seconds = time.monotonic() - began
    if done.returncode:
        raise Failed(f"exit {done.returncode}: {' '.join(done.stderr.decode().split())[-120:]}")
    if not re.search(expected, done.stdout.decode()):
        raise Failed(f"`{expected}` was not printed")
    return Figure(seconds)


@dataclass
class Site:
    """The program, pointed at one server."""

    program: Path
    server: Server
    home: Path

    @property
    def variables(self) -> dict[str, str]:
        server = self.server
        system = {"IDA_CLIENT_ID": server.client_id, "IDA_CLIENT_SECRET": server.client_secret}
        account = system | {"IDA_TEAM": ",".join(server.team)} if server.team else {"JWT_TOKEN": server.token}
        return private_variables(self.home) | {"IDA_DOMAIN": server.url} | account

    @property
    def launch(self) -> list[str | Path]:
        return [self.program, "--team"] if self.server.team else [self.program]

    def browser(self, *arguments: str) -> Terminal:
        return Terminal([*self.launch, *arguments], self.variables)

    def command(self, arguments: Sequence[str], expected: str, patience: float = 120) -> Figure:
        return time_command([*self.launch, *arguments], self.variables, expected, patience)


@dataclass
class Bench:
    bin: Path
    scratch: Path
    seed: int
    quick: bool

    @property
    def runs(self) -> int:
        return 1 if self.quick else 3

    def new_home(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def yardstick(self, *arguments: str | Path) -> Terminal:
        command = [self.bin / "python", PROGRAMS / "yardstick.py", *arguments]
        return Terminal(command, private_variables(self.scratch) | OUR_SETTINGS)

    def emptied(self, site: Site) -> Site:
        return replace(site, home=self.new_home())

    def copied(self, site: Site) -> Site:
        """For work that changes the archive."""
        home = shutil.copytree(site.home, self.new_home(), dirs_exist_ok=True)
        os.sync()  # or the program's first fsync would wait for the whole copy
        return replace(site, home=home)

    @contextmanager
    def serving(self, account: Account, latency: float = LATENCY) -> Iterator[Site]:
        home, now_ms = self._fixture(account) if account.fill else (self.new_home(), _now_ms())
        with self._site(account, home, now_ms, latency) as site:
            if account.fill:  # a new token opens no file until the server has said whose it is
                site.command(["cache"], "ida-tui", patience=3600)
            yield site

    @contextmanager
    def _site(self, account: Account, home: Path, now_ms: int, latency: float) -> Iterator[Site]:
        with closing(
            Server(partial(account.make, self.seed, now_ms), account.port, latency, account.team)
        ) as server:
            yield Site(self.bin / "ida-tui", server, home)

    def fill_time(self, account: Account) -> Figure:
        """How long its first sync took, in whichever run did that."""
        return Figure(float((self._fixture(account)[0] / "seconds").read_text()))

    def _fixture(self, account: Account) -> tuple[Path, int]:
        """A home with the account in its archive, and the time at which that account's history ends."""
        folder = WORK / "fixtures" / f"{account.name}-{self.seed}"
        stamp = folder / f"filled-{account.revision}"
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            note(f"Filling the archive of the {account.name} account, once")
            with self._site(account, folder, now_ms := _now_ms(), account.fill_latency) as site:
                seconds = site.command(account.fill, ".", patience=3600).value
            note(f"That took {seconds:.0f} s")
            (folder / "seconds").write_text(str(seconds))
            stamp.write_text(str(now_ms))
        return folder, int(stamp.read_text())


def _now_ms() -> int:
    return int(time.time()) * 1000
