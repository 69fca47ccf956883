"""Which packages the scripts choose. The package managers and CMake are stand-ins that only note their calls."""

import shutil

import pytest

from programs import ROOT, run

REAL_PROGRAMS = "bash cat cmp comm cp dirname env getconf grep mkdir readlink rm sed sort touch"
DEBIAN_12 = "ID=debian VERSION_ID=12"


class System:
    """A checkout's scripts, on a PATH that has only what a test puts there."""

    def __init__(self, folder):
        self.folder = folder
        self.build = folder / "build"
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        (folder / "bin").mkdir()
        (folder / "calls").touch()
        for name in REAL_PROGRAMS.split():
            (folder / "bin" / name).symlink_to(shutil.which(name))
        self.add("cmake", 'echo "prefix $CMAKE_PREFIX_PATH" >>calls; touch build/release/CMakeCache.txt')
        self.add("../build/release/bin/gluepot-server", "echo ready")

    def add(self, name, script=""):
        program = self.folder / "bin" / name
        program.resolve().parent.mkdir(parents=True, exist_ok=True)
        program.unlink(missing_ok=True)
        program.write_text(f'#!/bin/sh\ncd "{self.folder}"\necho "{program.name} $*" >>calls\n{script}\n')
        program.chmod(0o755)

    def be_linux(self, release, user_id=0, groups="users", lacking="*"):
        """`lacking` is a shell pattern of the packages that are not installed."""
        self.add("uname", "echo Linux")
        self.add("cat", f'[ "$1" = /etc/os-release ] || exec {shutil.which("cat")} "$@"; echo "{release}"')
        self.add("id", f'if [ "$1" = -u ]; then echo {user_id}; else echo {groups}; fi')
        self.add("dpkg-query", f'for p; do case $p in {lacking}) ;; *) printf " %s=installed" "$p" ;; esac; done')
        self.add("apt-get")

    def be_macos(self):
        self.add("uname", "echo Darwin")
        self.add(
            "brew", 'if [ "$1" = --prefix ]; then echo "$PWD/brew"; else for f; do mkdir -p "brew/opt/$f"; done; fi'
        )

    def add_micromamba(self):
        self.add("micromamba", 'mkdir -p "$5"')

    def run(self, *command, **env):
        (self.folder / "calls").write_text("")
        return run(*command, env={"PATH": str(self.folder / "bin"), "CMAKE_PREFIX_PATH": ""} | env)

    def run_server(self, **env):
        return self.run(self.folder / "scripts/run", **env)

    def source(self, commands, **env):
        done = self.run(
            self.folder / "bin/bash", "-c", f'source "$0/scripts/common.sh"; {commands}', self.folder, **env
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def choice(self, **env):
        done = self.run_server(**env)
        assert (done.returncode, done.stdout) == (0, "ready\n"), done.stderr
        return (self.build / "release/dependencies").read_text().strip()

    def calls(self, start):
        """The words of each call in the last run that starts so."""
        return [line.split() for line in (self.folder / "calls").read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def system(tmp_path):
    return System(tmp_path.resolve())


@pytest.mark.parametrize(
    ("release", "boost"),
    [
        (DEBIAN_12, "libboost-url1.81-dev"),
        ("ID=debian VERSION_ID=13", "libboost-url-dev"),
        ("ID=ubuntu VERSION_ID=24.04", "libboost-url-dev"),
    ],
)
def test_root_gets_apt_where_its_packages_suffice(system, release, boost):
    system.be_linux(release)
    system.add_micromamba()
    assert system.choice() == "apt"
    [install] = system.calls("apt-get install")
    assert boost in install


@pytest.mark.parametrize("release", ["ID=debian VERSION_ID=11", "ID=ubuntu VERSION_ID=22.04", "ID=arch", ""])
def test_other_systems_get_conda_forge(system, release):
    system.be_linux(release)
    system.add_micromamba()
    assert system.choice() == "conda"
    [create] = system.calls("micromamba create")
    assert {"rocksdb", "cmake>=3.25", "--override-channels"} < set(create)
    assert system.calls("prefix")[0] == ["prefix", str(system.build / "conda")]
    assert system.calls("apt-get") == []


@pytest.mark.parametrize(
    ("groups", "sudo", "lacking", "has_micromamba", "choice"),
    [
        ("users", None, "*", True, "conda"),
        ("users", "exit 1", "*", True, "conda"),
        ("users", "exit 0", "*", True, "apt"),
        ("users sudo", '[ "$1" != -n ]', "*", True, "apt"),
        ("users", None, "nothing", True, "apt"),
        ("users", None, "libgtest-dev", True, "conda"),
        ("users", None, "libgtest-dev", False, "apt"),
    ],
)
def test_a_user_gets_apt_only_if_it_can_serve(system, groups, sudo, lacking, has_micromamba, choice):
    system.be_linux(DEBIAN_12, user_id=1000, groups=groups, lacking=lacking)
    if sudo:
        system.add("sudo", sudo)
    if has_micromamba:
        system.add_micromamba()
    assert system.choice() == choice
    assert bool(system.calls("sudo env")) == (choice == "apt" and lacking == "*")


def test_a_missing_micromamba_gets_one_line(system):
    system.be_linux(DEBIAN_12, user_id=1000)
    done = system.run_server()
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "micromamba-installation" in line


def test_macos_gets_what_homebrew_lacks(system):
    system.be_macos()
    (system.folder / "brew/opt/cmake").mkdir(parents=True)
    assert system.choice() == "brew"
    [install] = system.calls("brew install")
    assert "rocksdb" in install
    assert "cmake" not in install
    assert system.calls("prefix")[0] == ["prefix", str(system.folder / "brew")]

    system.choice()
    assert system.calls("brew install") == []


def test_macos_without_homebrew_gets_conda_forge(system):
    system.add("uname", "echo Darwin")
    system.add_micromamba()
    assert system.choice() == "conda"


def test_tools_are_asked_for_by_their_own_names_and_found(system):
    system.be_macos()
    system.add("../brew/opt/python@3.13/libexec/bin/python3", "echo from brew")
    assert system.source("install_packages python3 python3-venv nodejs; python3") == "from brew\n"
    assert system.calls("brew install") == [["brew", "install", "--formula", "node"]]


@pytest.mark.parametrize(("javac", "installs"), [("exit 1", [["brew", "install", "--formula", "openjdk"]]), ("", [])])
def test_a_mac_gets_java_unless_its_javac_works(system, javac, installs):
    system.be_macos()
    system.add("javac", javac)
    system.source("use_java")
    assert system.calls("brew install") == installs


def test_lint_takes_homebrews_llvm_22_before_another(system):
    system.be_macos()
    for name in ("find", "xargs"):
        (system.folder / "bin" / name).symlink_to(shutil.which(name))
    for name in ("proto", "storage", "server", "client", "tests"):
        (system.folder / name).mkdir()
    (system.folder / "server/main.cc").touch()
    system.add("clang-format", "echo another")
    system.add("../brew/opt/llvm@22/bin/clang-format", "echo 22")
    assert system.run(system.folder / "scripts/lint", "format").stdout == "22\n"


def test_only_conda_forge_refuses_a_path_with_a_space(tmp_path):
    system = System(tmp_path.resolve() / "my checkout")
    system.be_linux(DEBIAN_12)
    system.add_micromamba()
    refused = system.run_server(GLUEPOT_DEPENDENCIES="conda")
    assert refused.returncode == 1
    assert "a path with a space" in refused.stderr
    assert system.calls("micromamba") == []
    assert system.choice() == "apt"


@pytest.mark.parametrize(
    ("flag", "user_id", "lack"),
    [
        ("--packages", 1000, "need root"),
        ("--platforms", 1000, "need root"),
        ("--packages", 0, "needs micromamba"),
        ("--platforms", 0, "needs micromamba"),
        ("--clients", 1000, "needs micromamba"),
    ],
)
def test_a_slow_suite_says_what_it_lacks_before_the_build(system, flag, user_id, lack):
    system.be_linux(DEBIAN_12, user_id=user_id)
    refused = system.run(system.folder / "scripts/test", flag)
    assert refused.returncode == 1
    assert lack in refused.stderr
    assert system.calls("cmake") == system.calls("apt-get") == []


def test_a_build_folder_keeps_its_choice_and_is_never_mixed(system):
    system.be_linux(DEBIAN_12)
    system.add_micromamba()
    assert system.choice(GLUEPOT_DEPENDENCIES="conda") == "conda"
    assert system.choice() == "conda"

    done = system.run_server(GLUEPOT_DEPENDENCIES="apt")
    assert done.returncode == 1
    assert "was configured with GLUEPOT_DEPENDENCIES=conda" in done.stderr
    assert system.calls("cmake") == system.calls("apt-get") == []


def test_a_folder_that_was_configured_by_hand_is_not_mixed_either(system):
    system.be_linux("ID=arch")
    system.add_micromamba()
    (system.build / "release/CMakeCache.txt").touch()
    assert "Remove that folder" in system.run_server(GLUEPOT_DEPENDENCIES="conda").stderr
    assert system.choice() == "none"
    assert system.calls("micromamba") == []


def test_an_unknown_choice_is_refused(system):
    done = system.run_server(GLUEPOT_DEPENDENCIES="yum")
    assert done.returncode == 1
    assert "not 'yum'" in done.stderr


def test_a_new_conda_package_is_added_to_the_environment(system):
    system.be_linux("ID=arch")
    system.add_micromamba()
    system.choice()
    with (system.folder / "scripts/conda-packages.txt").open("a") as packages:
        print("extra # A comment.", file=packages)
    system.choice()
    [call] = system.calls("micromamba")
    assert (call[1], call[-2:]) == ("install", ["conda-forge", "extra"])


def test_a_change_of_pins_removes_only_what_was_dropped(system):
    system.add("../build/venv/bin/python")
    system.add("../build/venv/bin/pip")
    (system.build / "venv/requirements.txt").write_text("# Pins\nkept==1\nraised==1\ndropped==1\n")
    (system.folder / "tests").mkdir()
    (system.folder / "tests/requirements.txt").write_text("# Pins\nkept==1\nraised==2\nadded==1\n")
    system.source("use_python_tools")
    uninstall, install = system.calls("pip")
    assert uninstall == ["pip", "uninstall", "--quiet", "--yes", "dropped"]
    assert install[1] == "install"

    system.source("use_python_tools")
    assert system.calls("pip") == []
