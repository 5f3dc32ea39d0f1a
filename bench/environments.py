"""Installs the checkout's wheel, and each peer, in an environment of its own."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from bench.sampling import Skipped

CHECKOUT = Path(__file__).resolve().parent.parent
WORK = CHECKOUT / ".bench"
PROGRAMS = CHECKOUT / "bench" / "programs"

OUR_SETTINGS = {"TEXTUAL_FPS": "1000", "TEXTUAL_DISABLE_KITTY_KEY": "1"}  # which a yardstick gets too


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()[:12]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=WORK).stdout.strip()


def install_product() -> Path:
    """Gives the folder of its programs. pip compiles the bytecode."""
    folder, constraints = WORK / "envs" / "ida-tui", CHECKOUT / "constraints.txt"
    sources = [
        file
        for tree in ("ida_tui", "styles")
        for file in (CHECKOUT / tree).rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    ]
    stamp = folder / f"installed-{digest([*sources, constraints, CHECKOUT / 'pyproject.toml'])}"
    if not stamp.exists():
        note("Building and installing the wheel")
        for old in folder.glob("installed-*"):
            old.unlink()
        shutil.rmtree(WORK / "wheel", ignore_errors=True)
        _pip(folder, "wheel", "--no-deps", "--wheel-dir", WORK / "wheel", CHECKOUT)
        _pip(folder, "uninstall", "--yes", "ida-tui")
        _pip(folder, "install", "--constraint", constraints, *(WORK / "wheel").glob("*.whl"))
        stamp.touch()
    return folder / "bin"


def install_peer(name: str, version: str) -> Path:
    folder = WORK / "envs" / name
    stamp = folder / f"installed-{version}"
    if not stamp.exists():
        note(f"Installing {name} {version}")
        try:
            _pip(folder, "install", f"{name}=={version}")
        except subprocess.CalledProcessError:
            raise Skipped("it could not be installed") from None
        stamp.touch()
    return folder / "bin"


def _pip(folder: Path, *arguments: str | Path) -> None:
    if not folder.exists():
        output_of(sys.executable, "-m", "venv", folder)
    try:
        output_of(folder / "bin" / "python", "-m", "pip", "--quiet", *arguments)
    except subprocess.CalledProcessError as error:
        note(error.stderr[-2000:])
        raise


def private_variables(home: Path) -> dict[str, str]:
    """Nothing of the user's reaches a measured program: no settings, account, proxy or keyring."""
    home.mkdir(parents=True, exist_ok=True)
    return {
        "HOME": str(home),
        **{f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("config", "cache", "data", "state")},
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "IDA_LANG": "en",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
    }
