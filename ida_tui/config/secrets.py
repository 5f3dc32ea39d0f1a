"""A profile's secret, in the system keyring and nowhere else.

keyring is imported on use: it is slow to load, and its backends raise errors of their own kinds.
"""

from contextlib import suppress

from ida_tui.i18n import _
from ida_tui.model.errors import StorageError

_SERVICE = "ida-tui"


def _entry(profile: str, base: str) -> str:
    """Tied to the address, so that editing a profile never sends its secret to another host."""
    return f"{profile} {base}"


def read_secret(profile: str, base: str) -> str:
    import keyring

    with suppress(Exception):
        return keyring.get_password(_SERVICE, _entry(profile, base)) or ""
    return ""


def store_secret(profile: str, base: str, secret: str) -> bool:
    """False where there is no keyring that keeps secrets safely."""
    import keyring

    with suppress(Exception):
        backend = keyring.get_keyring()
        first = next(iter(getattr(backend, "backends", ())), backend)
        if "Plaintext" not in type(first).__name__:
            keyring.set_password(_SERVICE, _entry(profile, base), secret)
    return read_secret(profile, base) == secret


def remove_secret(profile: str, base: str) -> bool:
    """Whether there was one. Raises if there may still be."""
    import keyring.errors

    try:
        if stored := keyring.get_password(_SERVICE, _entry(profile, base)):
            keyring.delete_password(_SERVICE, _entry(profile, base))
    except keyring.errors.NoKeyringError:
        return False
    except Exception:
        raise StorageError(
            _("The keyring would not remove the secret."), _("Unlock it, then try again.")
        ) from None
    return bool(stored)
