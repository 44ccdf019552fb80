"""Decide what a command can see: which environment variables and, through bubblewrap, which files.

The variables are an allow-list, and are never recorded. The system is read-only, and the home folder and
the ledger folder are hidden.
"""

import functools
import glob
import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from reproledger.recorder.scrubbing import SECRET_VARIABLE, own_pip_variables
from reproledger.recorder.work_folder import HOME_FOLDER, WorkFolder

_ALWAYS = re.compile(
    r"LANG|LC_\w+|TZ|PYENV_(ROOT|VERSION)|JAVA_HOME|LD_LIBRARY_PATH|\w+_NUM_THREADS|(OPENBLAS|MKL|NVPL)_\w+"
    r"|CUDA_(HOME|VISIBLE_DEVICES)"
)
_WITH_NETWORK = re.compile(
    r"(?!.*(_HOME|_CACHE|CACHE_DIR|CONFIG_FILE)$)(PIP|HF|UV)_\w+|(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)"
    r"|\w+_CA_BUNDLE|GIT_SSL_CAINFO|NODE_EXTRA_CA_CERTS|(CONDA|MAMBA)_(SSL_VERIFY|CHANNEL_ALIAS)|GOPROXY"
    r"|(?i:npm_config_registry)"
)
_ISOLATION = (
    "--unshare-all",
    "--die-with-parent",
    "--new-session",
    "--cap-drop",
    "ALL",
    "--hostname",
    "localhost",
)
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/nix/store", "/var/lib/texmf")  # fmt: skip
# Root owns these, so even without capabilities it could read them.
_SYSTEM_SECRETS = ("/etc/shadow*", "/etc/gshadow*", "/etc/ssh", "/etc/ssl/private", "/etc/krb5.keytab")
_GPU_DEVICES = ("/dev/nvidia*", "/dev/dri", "/dev/kfd")
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pyvenv.cfg")
_NAMES_FILES = re.compile(
    r"PIP_\w+|SSL_CERT_\w+|\w+_CA_(BUNDLE|CERTS)|GIT_SSL_CAINFO|\w+_SSL_VERIFY|(JAVA|CUDA)_HOME"
)


def command_environment(work: WorkFolder, network: bool, passed: Collection[str]) -> dict[str, str]:
    """Choose a command's variables. One that is named like a secret goes in only if it is in `passed`."""
    allowed = {
        name: value
        for name, value in os.environ.items()
        if (_ALWAYS.fullmatch(name) or (network and _WITH_NETWORK.fullmatch(name)))
        and not SECRET_VARIABLE.search(name)
    }
    search = [entry for entry in os.get_exec_path() if os.path.isabs(entry)]
    defaults = {"PIP_NO_CACHE_DIR": "1", **own_pip_variables()} if network else {"HF_HUB_OFFLINE": "1"}
    fixed = {
        "PATH": os.pathsep.join(dict.fromkeys([str(work.path / ".venv/bin"), *search])),
        "HOME": str(work.path / HOME_FOLDER),
        "USER": "recorder",
        "TERM": "dumb",
        # Output must arrive as it is printed, and cached bytecode must not outlive a fixed typo.
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return {"LANG": "C.UTF-8"} | defaults | allowed | fixed | {name: os.environ[name] for name in passed}


def _system_arguments() -> list[str]:
    arguments = ["--proc", "/proc", "--dev", "/dev"]
    for path in _SYSTEM:
        arguments += (
            ["--symlink", os.readlink(path), path] if os.path.islink(path) else ["--ro-bind-try", path, path]
        )
    return arguments


@functools.cache
def _fault_of(program: str) -> str | None:
    trial = [program, *_ISOLATION, *_system_arguments(), "/bin/sh", "-c", ":"]
    try:
        done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start: {error}"
    return f"bubblewrap does not work here: {done.stderr.strip()}" if done.returncode else None


def sandbox_fault() -> str | None:
    """Say why there can be no sandbox on this machine, or return None if there can."""
    program = shutil.which("bwrap")
    return _fault_of(program) if program else "bubblewrap (bwrap) is not installed"


def _installation(programs: Path) -> Iterator[Path]:
    """What the programs in a PATH folder need. Not all that lies beside it: `~/.cargo` holds credentials."""
    yield programs
    prefix = programs.parent
    if programs.name == "shims" or (prefix / "conda-meta").is_dir():
        yield prefix
    elif programs.name == "bin":
        yield from (prefix / name for name in _BESIDE_BIN)
    python = programs / "python3"
    if python.is_symlink() and (base := python.resolve().parent) != programs.resolve():
        yield from _installation(base)
        yield python.readlink().parent.parent  # The base as the link spells it, which may be a link itself.


def _needed_paths(environment: Mapping[str, str]) -> Iterator[Path]:
    for entry in environment["PATH"].split(os.pathsep)[1:]:  # The first is the work folder's own.
        yield from _installation(Path(entry))
    for name, value in environment.items():
        for word in value.split() if _NAMES_FILES.fullmatch(name) else ():
            yield Path(word.removeprefix("file://").rstrip("/").removesuffix("/simple"))
    yield Path(os.path.realpath("/etc/resolv.conf"))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    unique = set(paths)
    return sorted(path for path in unique if not unique.intersection(path.parents))


def sandboxed(
    command: Sequence[str],
    root: Path,
    work: WorkFolder,
    environment: Mapping[str, str],
    network: bool,
    shown: Sequence[Path],
) -> list[str]:
    """Make the command line that runs `command` in the sandbox. `shown` are further folders to read."""
    hidden, system = [Path.home().resolve(), root.resolve()], [Path(path) for path in _SYSTEM]
    covered = _outermost(path for path in hidden if any(top in path.parents for top in system))

    def is_out_of_sight(path: Path) -> bool:
        return any(map(path.is_relative_to, covered)) or not any(map(path.is_relative_to, system))

    needed = (
        path
        for path in _needed_paths(environment)
        if path.is_absolute()
        and os.path.exists(path)
        and is_out_of_sight(path)
        and not any(folder.is_relative_to(path.resolve()) for folder in hidden)
    )
    arguments = [*_ISOLATION, *(["--share-net"] if network else []), *_system_arguments()]
    arguments += ["--bind", str(work.temporary), "/tmp"]
    for device in (path for pattern in _GPU_DEVICES for path in glob.glob(pattern)):
        arguments += ["--dev-bind", device, device]
    for secret in (
        path for pattern in _SYSTEM_SECRETS for path in glob.glob(pattern) if not os.path.islink(path)
    ):
        arguments += ["--tmpfs", secret] if os.path.isdir(secret) else ["--ro-bind", os.devnull, secret]
    for path in covered:
        arguments += ["--tmpfs", str(path)]
    for path in _outermost([*needed, *shown]):
        arguments += ["--ro-bind", str(path), str(path)]
    arguments += ["--bind", str(work.path), str(work.path), "--chdir", str(work.path)]
    for path in (*covered, Path("/")):
        arguments += ["--remount-ro", str(path)]
    return [shutil.which("bwrap") or "bwrap", *arguments, "--", *command]
