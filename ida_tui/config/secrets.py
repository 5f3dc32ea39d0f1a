"""A profile's secret, in the system keyring and nowhere else."""

from collections.abc import Iterator
from contextlib import contextmanager

from ida_tui.i18n import _
from ida_tui.model.errors import StorageError

_SERVICE = "ida-tui"


def _entry(profile: str, base: str) -> str:
    """Tied to the address, so that editing a profile never sends its secret to another host."""
    return f"{profile} {base}"


@contextmanager
def _explained() -> Iterator[None]:
    """Having no keyring is no error. Its backends raise errors of their own kinds for everything else."""
    from keyring import errors  # slow to load

    try:
        yield
    except errors.NoKeyringError:
        return
    except errors.KeyringLocked:
        raise StorageError(_("The keyring is locked."), _("Unlock it, then try again.")) from None
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise StorageError(
            _("The keyring refused: {cause}", cause=cause), _("Unlock it, then try again.")
        ) from None


def read_secret(profile: str, base: str) -> str:
    import keyring

    with _explained():
        return keyring.get_password(_SERVICE, _entry(profile, base)) or ""
    return ""


def store_secret(profile: str, base: str, secret: str) -> bool:
    """False where there is no keyring that keeps secrets safely. Raises if there is one, and it refuses."""
    import keyring

    with _explained():
        backend = keyring.get_keyring()
        first = next(iter(getattr(backend, "backends", ())), backend)
        if "Plaintext" not in type(first).__name__:
            keyring.set_password(_SERVICE, _entry(profile, base), secret)
    return read_secret(profile, base) == secret


def remove_secret(profile: str, base: str) -> bool:
    """Whether there was one. Raises if there may still be."""
    import keyring

    if stored := read_secret(profile, base):
        with _explained():
            keyring.delete_password(_SERVICE, _entry(profile, base))
    return bool(stored)
