"""The settings file: profiles, theme and keys."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ida_tui.config.folders import Folders, make_private_folder, write_atomically
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, ConfigError, StorageError

VERSION = 1


class Profile(NamedTuple):
    address: str
    client_id: str = ""
    proxy_user: str = ""
    region: str = ""
    app_id: str = ""
    agent_id: str = ""
    allow_http: bool = False
    team: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    version: int = VERSION
    default_profile: str = ""
    theme: str = ""
    stalled_minutes: int = 30
    keys: dict[str, str] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)


def settings_path(folders: Folders) -> Path:
    return folders.config / "config.toml"


def load_settings(folders: Folders) -> Settings:
    path = settings_path(folders)
    return _validated(path, _text(path)) if path.exists() else Settings()


def _text(path: Path) -> str:
    from ida_tui.config.textfile import decode

    try:
        return "\n".join(decode(path.read_bytes()).splitlines()) + "\n"
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except BadData as error:
        raise ConfigError(f"{path}: {error.message}", error.advice) from None


def _validated(path: Path, text: str) -> Settings:
    import tomllib

    from pydantic_core import ValidationError

    from ida_tui.config.schema import SETTINGS

    try:
        table = tomllib.loads(text)
        if isinstance(version := table.get("version"), int) and version > VERSION:
            raise ConfigError(_("{path} was written by a later ida-tui.", path=path), _("Upgrade ida-tui."))
        table = SETTINGS.validate_python(table)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(_("{path} is not valid TOML: {cause}", path=path, cause=error)) from None
    except ValidationError as error:
        # The value is not quoted back: it may be a secret that was put here by mistake.
        first = error.errors()[0]
        causes = {
            "extra_forbidden": _("there is no such setting"),
            "missing": _("it is missing"),
            "greater_than": _("it must be above 0"),
        }
        cause = causes.get(first["type"]) or _("its value is of the wrong kind")
        raise ConfigError(f"{path}: {'.'.join(map(str, first['loc']))}: {cause}") from None
    profiles = {name: Profile(**given) for name, given in table.get("profiles", {}).items()}
    return Settings(**table | {"profiles": profiles})


def _edit(folders: Folders, change: Callable[[Any], None]) -> None:
    """The user's comments and layout are kept."""
    import tomlkit

    path = settings_path(folders).resolve()
    text = _text(path) if path.exists() else f"version = {VERSION}\n"
    _validated(path, text)
    document = tomlkit.parse(text)
    change(document)
    try:
        make_private_folder(path.parent)
        write_atomically(path, tomlkit.dumps(document).encode())
    except OSError as error:
        raise StorageError(_("Could not write {path}: {cause}", path=path, cause=error.strerror)) from None


def save_theme(folders: Folders, theme: str) -> None:
    _edit(folders, lambda document: document.update(theme=theme))


def save_profile(folders: Folders, name: str, profile: Profile) -> None:
    """The first profile becomes the default."""

    def change(document: Any) -> None:
        if not document.get("default_profile"):
            document["default_profile"] = next(iter(document.get("profiles", {})), name)
        given = {key: value for key, value in profile._asdict().items() if value}
        if "profiles" in document:
            document["profiles"][name] = given
        else:
            document["profiles"] = {name: given}

    _edit(folders, change)
