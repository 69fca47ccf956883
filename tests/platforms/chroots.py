"""Runs commands in a fresh copy of a bare Debian, which has the checkout's tracked files. It needs root."""

import os
import shutil
import ssl
import subprocess
from pathlib import Path

from programs import ROOT

USER_ID = 4570
TIMEOUT_SECONDS = 3 * 3600  # A whole build on a busy machine.

_CERTIFICATES = "/usr/local/share/ca-certificates/host.crt"
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "PIP_CERT", "MAMBA_SSL_VERIFY", "NODE_EXTRA_CA_CERTS")

# Taken before the fixtures hide the proxy settings, which downloads may need.
_HOSTS_SETTINGS = {
    name: value
    for name, value in os.environ.items()
    if name.lower().endswith("_proxy") or name in ("CMAKE_BUILD_PARALLEL_LEVEL", "PIP_DEFAULT_TIMEOUT")
}

# Takes the system's folder, pairs of a host's folder and its place in the system, `--`, and a command.
# Unlike chroot, pivot_root leaves the command free to make namespaces of its own.
_ENTER = """
system=$1; shift
mount --bind "$system" "$system"
while [ "$1" != -- ]; do mkdir -p "$system$2"; mount --rbind "$1" "$system$2"; shift 2; done; shift
cd "$system"
mkdir -p .host; pivot_root . .host; umount --lazy /.host
exec "$@"
"""


class Chroot:
    """A system in build/debian/systems/NAME, which replaces any earlier one of that name.

    Commands run as root, or with `as_user` as a user without sudo. They start in `checkout`, which has the same path on
    the host, so that programs built there run on the host too. Downloads and ccache's objects are kept for the next
    system of that name. `shared` maps further paths in the system to folders of the host.
    """

    def __init__(self, name, codename, as_user=False, shared=None):
        bare = subprocess.check_output([ROOT / "scripts/bare-debian", codename], text=True).strip()
        place = ROOT / "build/debian/systems" / name
        self.folder = place / "root"
        self.checkout = place / "checkout"
        self._user_id = USER_ID if as_user else 0
        self._home = "/home/user" if as_user else "/root"
        caches = {"/var/cache/apt/archives": place / "apt", f"{self._home}/.cache": place / "cache"}
        self._mounts = {path: path for path in ("/dev", "/proc", "/sys", self.checkout)} | caches | (shared or {})

        subprocess.run(["rm", "-rf", self.folder, self.checkout], check=True)
        for folder in caches.values():
            folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-a", bare, self.folder], check=True)
        self._lend_network_settings()
        self._copy_tracked_files()
        if as_user:
            self.run("useradd", "--no-create-home", "--uid", USER_ID, "user", as_root=True)
            self.run("chown", "--recursive", "user:", self._home, self.checkout, as_root=True)

    def lend(self, file, path):
        """Copies a file of the host to `path` in the system."""
        copy = self.folder / Path(path).relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)

    def command(self, *words, env=None, as_root=False):
        """The command line that runs `words` in the system. Its mounts end with it."""
        user_id = 0 if as_root else self._user_id
        settings = _HOSTS_SETTINGS | dict.fromkeys(_CERTIFICATE_VARIABLES, _CERTIFICATES)
        settings["CCACHE_COMPILERCHECK"] = "content"  # A compiler that is installed afresh has a new date.
        settings["MAMBA_ROOT_PREFIX"] = f"{self._home}/.cache/mamba"
        settings |= {"HOME": self._home, "LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/usr/sbin"} | (env or {})
        mounts = [path for inside, outside in self._mounts.items() for path in (outside, inside)]
        line = ["unshare", "--mount", "sh", "-ec", _ENTER, "enter", self.folder, *mounts, "--"]
        line += ["/usr/bin/setpriv", f"--reuid={user_id}", f"--regid={user_id}", "--clear-groups"]
        line += ["/usr/bin/env", "--ignore-environment", f"--chdir={self.checkout}"]
        line += [f"{name}={value}" for name, value in settings.items()]
        return [str(word) for word in (*line, *words)]

    def run(self, *words, env=None, as_root=False):
        """Runs a command, asserts that it works, and returns its standard output."""
        line = self.command(*words, env=env, as_root=as_root)
        result = subprocess.run(
            line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS, check=False
        )
        assert result.returncode == 0, f"{words} ended with status {result.returncode}:\n{result.stdout[-20_000:]}"
        return result.stdout

    def _lend_network_settings(self):
        self.lend("/etc/resolv.conf", "/etc/resolv.conf")
        self.lend("/etc/hosts", "/etc/hosts")
        self.lend(ssl.get_default_verify_paths().cafile, _CERTIFICATES)

    def _copy_tracked_files(self):
        names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
        for name in names:
            if (ROOT / name).is_file():
                (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, self.checkout / name)
