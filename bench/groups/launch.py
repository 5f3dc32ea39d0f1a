"""From launch until sessions are on screen."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial

from bench import peers
from bench.accounts import HUGE, TINY
from bench.environments import private_variables
from bench.rig import Bench, Site, time_command
from bench.sampling import sample
from bench.scenarios import EMPTY_APP, Figures, empty_launch
from bench.table import Row, faster, within
from bench.terminal import Terminal

_NEWEST_SESSION = "电商平台销售复盘"


def _launch(site: Site, variables: Mapping[str, str], *arguments: str) -> Figures:
    with site.server.silent(), Terminal([site.program, *arguments], variables) as browser:
        yield "launch", browser.wait_for(_NEWEST_SESSION)


def _save_profile(site: Site) -> dict[str, str]:
    """Gives the variables to launch with. The secret is among them, since the keyring is the user's."""
    settings = site.home / "config" / "ida-tui" / "config.toml"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(
        f'default_profile = "bench"\n[profiles.bench]\naddress = "{site.server.url}"\n'
        f'client_id = "{site.server.client_id}"\n'
    )
    variables = private_variables(site.home) | {"IDA_CLIENT_SECRET": site.server.client_secret}
    time_command([site.program, "sessions"], variables, _NEWEST_SESSION)  # learns whose cache it is
    return variables


def rows(bench: Bench) -> Iterator[Row]:
    with ExitStack() as stack:
        accounts = [TINY] if bench.quick else [TINY, HUGE]
        sites = [stack.enter_context(bench.serving(account)) for account in accounts]
        ours = {
            f"{account.sessions:,} archived sessions": partial(_launch, site, site.variables)
            for account, site in zip(accounts, sites, strict=True)
        }
        saved = bench.copied(sites[0])
        ours["from a saved profile"] = partial(_launch, saved, _save_profile(saved))
        ours["--demo"] = partial(_launch, saved, private_variables(bench.new_home()), "--demo")
        others = [] if bench.quick else peers.PEERS
        empty, *results = sample(
            1 if bench.quick else 5,
            partial(empty_launch, bench),
            *ours.values(),
            *(partial(peers.launch, peer, bench.scratch) for peer in others),
        )
    for words, result in zip(ours, results, strict=False):
        target = within(2.2 if words == "--demo" else 1.7)  # the demo starts a server, and has no archive
        yield Row(f"launch, {words}", result["launch"], EMPTY_APP, empty["launch"], target)
    for peer, result in zip(others, results[len(ours) :], strict=True):
        work, name = f"launch, {next(iter(ours))}", f"{peer.name} {peer.version}"
        yield Row(work, results[0]["launch"], name, result["launch"], faster(2))
