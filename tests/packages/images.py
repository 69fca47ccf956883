"""Builds the real Dockerfile with buildah, over base images made on this machine. It needs root, and no registry."""

import json
import os
import re
import shlex
import ssl
from dataclasses import dataclass
from pathlib import Path

from installing import output_of, step
from programs import ROOT

STORAGE = ROOT / "build/debian/images"
BUILDAH = ["buildah", "--root", STORAGE / "layers", "--runroot", STORAGE / "state", "--storage-driver=overlay"]
# In a mount namespace of its own, no mount outlives the command.
ISOLATED = ["unshare", "--mount"]
DEBIAN_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass
class Image:
    files: Path
    config: dict  # As `docker inspect` shows it.


def buildah(*arguments):
    return output_of(*ISOLATED, *BUILDAH, *arguments)


def bare_debian(codename):
    return Path(output_of(ROOT / "scripts/bare-debian", codename))


def build_images():
    """Tags each stage with its name. A stage that has a tag stays cached, and what earlier runs left is removed."""
    buildah("rm", "--all")
    bookworm = bare_debian("bookworm")
    debian = {bookworm: "/", _list_update_sources(bookworm): "/etc/apt/sources.list.d/"}
    _make_base("debian:12", debian, DEBIAN_PATH)
    buildah("tag", "docker.io/library/debian:12", "docker.io/library/debian:12-slim")
    go = output_of("go", "env", "GOROOT")
    _make_base("golang:1.26", debian | {go: "/usr/local/go"}, f"/usr/local/go/bin:{DEBIAN_PATH}")

    options = ["--isolation=chroot", "--format=docker", "--layers", "--pull-never", *_what_the_host_lends()]
    for stage in re.findall(r"^FROM .* AS (\S+)$", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE):
        step(*ISOLATED, *BUILDAH, "bud", *options, f"--target={stage}", f"--tag={stage}", ROOT)
    buildah("rmi", "--prune")


def unpack(name, folder):
    """Copies the image's files into the folder."""
    container = buildah("from", "--pull-never", name)
    mount = shlex.join(map(str, [*BUILDAH, "mount", container]))
    step(*ISOLATED, "sh", "-ec", f'files=$({mount}); cp --archive "$files/." "$0"', folder)
    buildah("rm", container)
    return Image(folder, json.loads(buildah("inspect", "--type=image", name))["Docker"]["config"])


def _list_update_sources(system):
    """Returns a file of the sources that Docker's Debian has and debootstrap's lacks, on the system's own mirror."""
    _, mirror, codename, _ = (system / "etc/apt/sources.list").read_text().split()
    path = STORAGE / "updates.list"
    path.write_text(f"deb {mirror} {codename}-updates main\ndeb {mirror}-security {codename}-security main\n")
    return path


def _make_base(name, files, path):
    name = f"docker.io/library/{name}"
    if name in buildah("images", "--format={{.Name}}:{{.Tag}}").split():
        return
    container = buildah("from", "scratch")
    for source, destination in files.items():
        buildah("copy", container, source, destination)
    buildah("config", f"--env=PATH={path}", container)
    buildah("commit", "--format=docker", "--disable-compression", "--rm", container, name)


def _what_the_host_lends():
    """Its trusted certificates, and its caches, so that little is compiled or fetched twice."""
    caches = {
        output_of("ccache", "--get-config=cache_dir"): "/root/.cache/ccache",
        output_of("go", "env", "GOCACHE"): "/root/.cache/go-build",
        output_of("go", "env", "GOMODCACHE"): "/root/go/pkg/mod",
    }
    for folder in caches:
        os.makedirs(folder, exist_ok=True)
    [warnings] = re.findall(r"^GLUEPOT_WERROR:.*", (ROOT / "build/release/CMakeCache.txt").read_text(), re.MULTILINE)
    return [
        *(f"--volume={folder}:{target}" for folder, target in caches.items()),
        f"--volume={ssl.get_default_verify_paths().cafile}:/etc/ssl/certs/host.pem:ro",
        f"--build-arg=SOURCE_DIR={ROOT}",
        f"--build-arg=LANG={os.environ.get('LANG', '')}",
        f"--build-arg=CMAKE_ARGS=-D{warnings}",
        f"--build-arg=CMAKE_BUILD_PARALLEL_LEVEL={os.environ.get('CMAKE_BUILD_PARALLEL_LEVEL', os.cpu_count())}",
    ]
