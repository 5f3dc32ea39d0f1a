"""`ida-tui login`."""

import asyncio
import os
import sys
from collections.abc import Mapping
from dataclasses import replace

import click

from ida_tui.cli import output
from ida_tui.cli.helptext import examples
from ida_tui.cli.open_history import say_missing
from ida_tui.cli.run import Run
from ida_tui.config.account import Account
from ida_tui.config.account_choice import allows_http
from ida_tui.config.address import Address
from ida_tui.config.settings import Profile, Settings, load_settings, settings_path
from ida_tui.config.team_list import read_team_file
from ida_tui.config.textfile import decode
from ida_tui.history.signin import check_account, check_team, keep_account
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed, UsageError


@click.command(
    help=_(
        "Check an account and save it as a profile, with its secret in the system keyring. ADDRESS is the service's, or the URL of any of its pages. It asks for the rest. Without a terminal, the secret comes from IDA_CLIENT_SECRET, JWT_TOKEN or standard input."
    ),
    epilog=examples(
        ("login", _("asks for everything")),
        ("--profile staging login bi.example.com", _("a second account")),
    ),
)
@click.argument("address", default="")
@click.option("--client-id", metavar="ID", help=_("With its secret, tokens renew themselves."))
@click.option("--proxy-user", metavar="USER", help=_("Act for this user; it needs a system client id."))
@click.option("--region", metavar="REGION", help=_("Such as cn-beijing, for the hosted service."))
@click.option(
    "--team",
    "team_file",
    metavar="FILE",
    type=click.Path(readable=False),
    help=_("Keep the users in this list or CSV file, for --team."),
)
@click.pass_obj
def command(
    run: Run,
    address: str,
    client_id: str | None,
    proxy_user: str | None,
    region: str | None,
    team_file: str | None,
) -> None:
    login(run, address, client_id, proxy_user, region, read_team_file(team_file) if team_file else ())


def login(
    run: Run,
    address: str = "",
    client_id: str | None = None,
    proxy_user: str | None = None,
    region: str | None = None,
    team: tuple[str, ...] = (),
) -> Account:
    run.require_own_account()
    if run.offline:
        raise NotAllowed(
            _("This needs the service, and --offline is on."), _("Start again without --offline.")
        )
    place = _address(run, address)
    name = run.profile or _ask(_("Profile name"), None, _suggested_name(run.settings, place))
    environ = _exported_for(place)
    known = run.settings.profiles.get(name)
    if known is None or Address.parse(known.address).base != place.base:
        known = Profile(place.base)

    client_id = _ask(
        _("Client id (leave empty to paste a token)"),
        client_id,
        known.client_id or environ.get("IDA_CLIENT_ID", ""),
    )
    account = Account(  # refuses plain http before a secret is asked for
        place.base,
        lambda: secret,
        client_id,
        app_id=place.app_id or known.app_id or environ.get("IDA_APP_ID", ""),
        agent_id=known.agent_id,
        allow_http=known.allow_http or allows_http(os.environ),
        profile=name,
        team=team or known.team,
    )
    variable = "IDA_CLIENT_SECRET" if client_id else "JWT_TOKEN"
    secret: str = _secret(_("Client secret") if client_id else _("Token"), variable, environ)
    if client_id:
        usual = known.proxy_user or environ.get("IDA_PROXY_USER", "")
        proxy_user = _ask(_("Proxy user (optional)"), proxy_user, usual)
    usual = known.region or environ.get("IDA_REGION", "")
    region = _ask(_("Region (optional)"), region or place.region or None, usual)
    account = replace(account, proxy_user=proxy_user or "", region=region)

    user = asyncio.run(check_account(account, run.user_folders))
    missing = asyncio.run(check_team(account, run.user_folders)) if team else []
    _save(run, account, user, variable)
    if team:
        output.note(_("The team, for “ida-tui --team”: {names}", names=", ".join(team)), "normal")
        say_missing(missing)
    return account


def _ask(question: str, given: str | None, usual: str) -> str:
    if given is None and output.can_ask():
        given = click.prompt(question, default=usual, show_default=bool(usual), err=True)
    return (usual if given is None else given).strip()


def _address(run: Run, given: str) -> Address:
    saved = run.settings.profiles.get(run.profile or run.settings.default_profile)
    exported = os.environ.get("IDA_DOMAIN", "").strip()
    usual = saved.address if saved and (run.profile or not exported) else exported
    text = _ask(_("Address, or the URL of any IDA page"), given or None, usual and Address.parse(usual).base)
    if not text:
        raise UsageError(_("Give the service's address: ida-tui login ADDRESS"))
    return Address.parse(text)


def _suggested_name(settings: Settings, place: Address) -> str:
    """Never that of another address's profile, which would be overwritten."""
    profiles = settings.profiles
    same = (name for name, profile in profiles.items() if Address.parse(profile.address).base == place.base)
    return next(same, place.base.partition("://")[2] if profiles else "default")


def _exported_for(place: Address) -> Mapping[str, str]:
    """The environment, unless it describes an account at another address."""
    exported = os.environ.get("IDA_DOMAIN", "").strip()
    return {} if exported and Address.parse(exported).base != place.base else os.environ


def _secret(question: str, variable: str, environ: Mapping[str, str]) -> str:
    exported = environ.get(variable, "")
    if output.can_ask():
        if exported:
            question = _("{question} (leave empty to use {variable})", question=question, variable=variable)
        secret: str = click.prompt(
            question, default=exported or None, hide_input=True, show_default=False, err=True
        )
    else:
        secret = exported or decode(sys.stdin.buffer.readline())
    if not secret.strip():
        raise UsageError(
            _("There is no secret to sign in with. Export {variable}, or pipe it in.", variable=variable)
        )
    return secret


def _save(run: Run, account: Account, user: str, variable: str) -> None:
    name, why_not_saved = account.profile, keep_account(account, run.user_folders)
    signed_in = _("Signed in to {host} as {user}.", host=account.host, user=user or _("unknown user"))
    output.note(signed_in, "success")
    output.note(
        _("Saved the profile “{name}” in {path}", name=name, path=settings_path(run.user_folders)), "normal"
    )
    if not why_not_saved:
        output.note(_("The secret is in the system keyring."), "normal")
    else:
        output.warn(
            _(
                "{cause} The secret was not saved. Export it as {variable}.",
                cause=why_not_saved,
                variable=variable,
            )
        )
    if not account.client_id:
        output.note(_("A pasted token soon expires. A client id and secret last."))
    if os.environ.get("IDA_DOMAIN"):
        output.note(
            _(
                "IDA_DOMAIN is exported, and comes first. Unset it, or use: ida-tui --profile {name}",
                name=name,
            )
        )
    elif load_settings(run.user_folders).default_profile != name:
        output.note(_("Another profile is the default. To use this one: ida-tui --profile {name}", name=name))
