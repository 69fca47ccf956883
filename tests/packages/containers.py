"""Runs an image as Docker would: with its own user, environment and entrypoint, as process 1, on a private network."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import threading
from pathlib import Path

from programs import TIMEOUT_SECONDS, run

ADDRESS = "172.17.0.2"  # Of every container, within its network.
STOP_SECONDS = 10  # After which `docker stop` kills.

# Takes the image's folder, pairs of a host's folder and its place in the container, `--`, and the arguments of unshare.
_ENTER = """
root=$1; shift
mount --rbind /dev "$root/dev"
mount -t tmpfs tmpfs "$root/tmp"
while [ "$1" != -- ]; do mount --bind "$1" "$root$2"; shift 2; done; shift
exec unshare --pid --fork --mount-proc --root="$root" "$@"
"""


class Network:
    """Nothing leads out of it, and only published ports lead in."""

    def __init__(self):
        set_up = f"ip link set lo up; ip address add {ADDRESS}/32 dev lo; echo up; exec cat"
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-ec", set_up], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._holder.stdout.readline() == b"up\n"
        self.enter = ["nsenter", f"--target={self._holder.pid}", "--net"]
        self._listeners = []

    def publish(self, port):
        """Returns a free port of the host's loopback, which leads to `port`."""
        listener = socket.create_server(("127.0.0.1", 0))
        self._listeners.append(listener)
        threading.Thread(target=self._relay, args=(listener, port), daemon=True).start()
        return listener.getsockname()[1]

    def close(self):
        for listener in self._listeners:
            listener.shutdown(socket.SHUT_RDWR)
            listener.close()
        self._holder.communicate()

    def _relay(self, listener, port):
        command = [*self.enter, "socat", "STDIO", f"TCP:{ADDRESS}:{port}"]
        relays = []
        with contextlib.suppress(OSError):  # The listener is closed.
            while True:
                with listener.accept()[0] as connection:
                    relays.append(subprocess.Popen(command, stdin=connection, stdout=connection))
        for relay in relays:
            relay.kill()
            relay.wait()


class Container:
    """`volumes` is a folder that holds the image's volumes. As in Docker, a new one starts as a copy of the image's."""

    def __init__(self, image, network, volumes, arguments=(), env=()):
        config = image.config
        mounts = []
        for path in config.get("Volumes") or ():
            volume = volumes / Path(path).name
            if not volume.exists():
                subprocess.run(["cp", "--archive", f"{image.files}{path}", volume], check=True)
            mounts += [volume, path]
        user, group = config["User"].split(":")
        self._as_configured = [f"--setuid={user}", f"--setgid={group}", "/usr/bin/env", "-i", *config["Env"], *env]
        self._config = config

        command = [*network.enter, "unshare", "--mount", "sh", "-ec", _ENTER, "enter", image.files, *mounts, "--"]
        command += [f"--wd={config['WorkingDir'] or '/'}", *self._as_configured]
        command += [*config["Entrypoint"], *(arguments or config["Cmd"] or ())]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)

    @property
    def pid(self):
        """That of its process 1, as the host sees it."""
        return int(Path(f"/proc/{self._process.pid}/task/{self._process.pid}/children").read_text())

    def first_line(self):
        readable, _, _ = select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)
        return self._process.stdout.readline() if readable else ""

    def exec(self, *command):
        namespaces = ["--mount", "--net", "--pid", "--root", "--wd"]
        return run("nsenter", f"--target={self.pid}", *namespaces, *self._as_configured, *command)

    def check_health(self):
        kind, command = self._config["Healthcheck"]["Test"]
        assert kind == "CMD-SHELL"
        return self.exec("/bin/sh", "-c", command)

    def wait(self, seconds):
        """Returns its exit status and the rest of its output."""
        output, _ = self._process.communicate(timeout=seconds)
        return self._process.returncode, output

    def stop(self):
        """Returns its exit status."""
        os.kill(self.pid, signal.Signals[self._config.get("StopSignal") or "SIGTERM"])
        return self.wait(STOP_SECONDS)[0]

    def kill(self):
        if self._process.poll() is None:
            os.kill(self.pid, signal.SIGKILL)
            self.wait(TIMEOUT_SECONDS)
