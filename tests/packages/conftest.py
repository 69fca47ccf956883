"""The images, and containers of them."""

import os
import shutil

import pytest

from containers import Container, Network
from images import build_images, unpack
from programs import READY_LINE


@pytest.fixture(scope="session")
def needs_root():
    if os.geteuid() != 0:
        pytest.skip("a bare Debian and a container need root")


@pytest.fixture(scope="session")
def images(needs_root, tmp_path_factory):
    """The Dockerfile's two targets, by name."""
    build_images()
    images = {name: unpack(name, tmp_path_factory.mktemp(name)) for name in ("server", "load")}
    yield images
    for image in images.values():
        shutil.rmtree(image.files)


@pytest.fixture
def network(needs_root):
    network = Network()
    yield network
    network.close()


@pytest.fixture
def start_container(images, network, tmp_path):
    """start_container(target, *arguments, env=()) returns a Container. Those of one test share network and volumes."""
    containers = []

    def start(target, *arguments, env=()):
        containers.append(Container(images[target], network, tmp_path, arguments, env))
        return containers[-1]

    yield start
    for container in containers:
        container.kill()


@pytest.fixture
def start_server_container(start_container):
    """start_server_container(*variables) returns a Container of the server, once that is ready."""

    def start(*variables):
        container = start_container("server", env=variables)
        assert READY_LINE.fullmatch(container.first_line())
        return container

    return start


@pytest.fixture
def published_url(images, network):
    """Leads from the host's loopback to the first port that the server's image exposes."""
    port = min(int(port.removesuffix("/tcp")) for port in images["server"].config["ExposedPorts"])
    return f"http://127.0.0.1:{network.publish(port)}"
