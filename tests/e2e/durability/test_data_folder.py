"""The data folder: failing writes, damage, kills at each step, and folders written by earlier releases."""

import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from checks import needs_linux, unpack, wait_until
from damage import contents, flip_byte, only, table_files
from plain_client import assert_consistent
from programs import BIN_DIR, DEFAULT_REGION, ServerDidNotStart, run
from shapes import add_partitions, create_table, listed

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def folder(start_server, tmp_path):
    """The sample table in table files, and some later writes only in the log."""
    folder = tmp_path / "data"
    assert start_server("--sample", "--data-dir", folder).stop() == 0
    server = start_server("--data-dir", folder)
    for n in range(20):
        server.client().create_database(DatabaseInput={"Name": f"db{n}"})
    server.kill()
    return folder


DAMAGE = {
    "a byte of the log": (lambda folder: flip_byte(only(folder, "*.log", b"db1"), 40), "checksum mismatch"),
    "no log": (lambda folder: [path.unlink() for path in folder.glob("store/*.log")], "write-ahead log"),
    "a byte of a table file": (lambda folder: flip_byte(only(folder, "*.sst", b"indexes"), 40), "checksum mismatch"),
    "no table file": (lambda folder: only(folder, "*.sst", b"indexes").unlink(), "No such file"),
    "a byte of the manifest": (lambda folder: flip_byte(only(folder, "MANIFEST-*"), 40), "Corruption"),
    "no store": (lambda folder: shutil.rmtree(folder / "store"), "damaged"),
    "not ours": (lambda folder: (folder / "gluepot-format").unlink(), "not gluepot's"),
    "newer": (lambda folder: (folder / "gluepot-format").write_text("3\n"), "newer gluepot wrote it in format 3"),
    "a garbled marker": (lambda folder: (folder / "gluepot-format").write_text("one"), "no version number"),
    "an emptied marker and no CURRENT": (
        lambda folder: [(folder / "gluepot-format").write_text(""), (folder / "store/CURRENT").unlink()],
        "damaged",
    ),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_folder_that_cannot_be_trusted_is_refused_and_left_untouched(start_server, folder, damage, cause):
    damage(folder)
    before = contents(folder)
    with pytest.raises(ServerDidNotStart) as failure:
        start_server("--data-dir", folder)
    assert failure.value.returncode == 1
    (line,) = failure.value.log.splitlines()
    assert cause in line
    assert contents(folder) == before


def test_a_new_folder_is_for_its_owner_only(start_server, tmp_path):
    (tmp_path / "given").mkdir(mode=0o755)
    for name in ("given", "made/"):
        start_server("--data-dir", f"{tmp_path}/{name}")
    modes = [(tmp_path / name).stat().st_mode & 0o777 for name in ("made", "given", "given/store")]
    assert modes == [0o700, 0o755, 0o700]


def test_check_exits_1_once_an_index_is_damaged(start_server, folder):
    sound = start_server("--data-dir", folder)
    assert sound.cli("check").stdout == "Tables: 1. Partitions: 1488. Problems: 0.\n"
    sound.stop()
    server = start_server("--data-dir", folder)
    flip_byte(only(folder, "*.sst", b"indexes"), 40)
    check = server.cli("check", "--format", "json")
    assert check.returncode == 1
    assert "analytics.orders: Cannot read from the data folder" in json.loads(check.stdout)["Problems"][0]


@needs_linux("prlimit")
def test_writes_fail_while_files_cannot_grow_and_then_resume(start_server, tmp_path):
    server = start_server("--data-dir", tmp_path / "data")
    glue = server.client()
    create_table(glue, "day:string")
    add_partitions(glue, [["before"]])

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
    for day in ("first", "second"):
        with pytest.raises(ClientError, match="InternalServiceException.*Cannot write to the data folder.*too large"):
            add_partitions(glue, [[day]], Parameters={"padding": "x" * 2000})
        assert listed(glue) == [["before"]]

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    add_partitions(glue, [["after"]])
    server.kill()
    assert listed(start_server("--data-dir", tmp_path / "data").client()) == [["after"], ["before"]]


def includes(actual, expected):
    """A later release may add members to a reply."""
    if isinstance(expected, dict):
        return all(key in actual and includes(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(includes, actual, expected))
    return actual == expected


def unpack_format_1(home):
    """The archive is never made again. Beside it are calls, with the replies of the server that wrote it."""
    unpack("format-1.tar.gz", home)
    return home / "data"


def assert_answers_as_format_1_did(server, data):
    assert (data / "gluepot-format").read_text() == "2\n"
    assert_consistent(server)
    calls = [json.loads(line) for line in (FIXTURES / "format-1.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(calls) > 10
    for call in calls:
        reply = server.cli("--region", call["Region"], "call", call["Operation"], json.dumps(call["Request"]))
        assert includes(json.loads(reply.stdout), call["Reply"]), (call, reply)


@pytest.mark.parametrize("way", ["opened", "salvaged"])
def test_a_folder_of_format_1_opens_whole(start_server, tmp_path, way):
    data = unpack_format_1(tmp_path)
    if way == "salvaged":
        assert run(BIN_DIR / "gluepot-server", "--data-dir", data, "--salvage", tmp_path / "new").returncode == 0
        data = tmp_path / "new"
    assert_answers_as_format_1_did(start_server("--data-dir", data), data)


@pytest.fixture(scope="module")
def kill_at(tmp_path_factory):
    """kill_at(n) is an environment in which a program is killed just before its nth step. See kill_switch.c."""
    if sys.platform != "linux":
        pytest.skip("needs Linux, for LD_PRELOAD")
    library = tmp_path_factory.mktemp("kill_switch") / "kill_switch.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("kill_switch.c")], check=True)
    asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return lambda step: {"LD_PRELOAD": str(library), "KILL_AT_STEP": str(step), "ASAN_OPTIONS": asan}


def state_of(folder):
    """Many steps, such as syncs, change nothing that a kill leaves. Only the marker is ever changed in place."""
    sizes = sorted((path.relative_to(folder), path.stat().st_size) for path in folder.rglob("*"))
    return sizes, [marker.read_text() for marker in folder.glob("gluepot-format")]


@pytest.fixture
def killed_starts(start_server, kill_at, tmp_path):
    """Kills a server at each step of its start on a copy of a folder, and yields each copy that is in a new state."""

    def copies(original):
        states = []
        for step in itertools.count(1):
            copy = shutil.copytree(original, tmp_path / f"killed-{step}")
            try:
                start_server("--data-dir", copy, env=kill_at(step)).kill()
            except ServerDidNotStart as failure:
                returncode = failure.returncode
            else:
                return
            assert returncode == -signal.SIGKILL
            if (state := state_of(copy)) not in states:
                states.append(state)
                yield copy

    return copies


def exported(server, regions=(DEFAULT_REGION,)):
    """Stops the server."""
    assert_consistent(server)
    exports = [server.cli("--region", region, "export") for region in regions]
    assert [export.returncode for export in exports] == [0] * len(regions)
    assert server.stop() == 0
    return [export.stdout for export in exports]


def test_a_first_start_that_is_killed_at_any_step_leaves_a_folder_that_starts(start_server, killed_starts, tmp_path):
    (tmp_path / "empty").mkdir()
    kills = 0
    for copy in killed_starts(tmp_path / "empty"):
        server = start_server("--data-dir", copy)
        create_table(server.client())
        server.kill()
        kills += 1
    assert kills > 10


def test_a_migration_that_is_killed_at_any_step_goes_on_at_the_next_start(start_server, killed_starts, tmp_path):
    regions = {json.loads(line)["Region"] for line in (FIXTURES / "format-1.jsonl").read_bytes().splitlines()}
    whole = exported(start_server("--data-dir", unpack_format_1(tmp_path / "whole")), regions)
    cut_short = []
    for copy in killed_starts(unpack_format_1(tmp_path)):
        had_begun = (copy / "gluepot-format").read_text() == "2\n"
        server = start_server("--data-dir", copy)
        assert exported(server, regions) == whole, copy
        if had_begun and "bringing the data folder to format 2" in server.log():
            cut_short.append(copy)
    assert len(cut_short) > 2  # The first falls before any row is changed.
    assert_answers_as_format_1_did(start_server("--data-dir", cut_short[2]), cut_short[2])


# A lost manifest takes the longer way of a repair, which begins and ends with the same steps.
@pytest.mark.parametrize(("damage", "stride"), [("a byte of the log", 1), ("a byte of the manifest", 11)])
def test_a_salvage_that_is_killed_at_any_step_leaves_all_or_a_folder_that_is_refused(
    start_server, kill_at, folder, tmp_path, damage, stride
):
    def salvage(source, target, env=None):
        return run(BIN_DIR / "gluepot-server", "--data-dir", source, "--salvage", target, env=env)

    DAMAGE[damage][0](folder)
    before = contents(folder)
    findings = salvage(folder, tmp_path / "whole").stdout.splitlines()[:-1]
    assert findings
    whole = exported(start_server("--data-dir", tmp_path / "whole"))
    assert whole[0].count('{"Partition":') == 1488

    refused, states = [], []
    for step in itertools.count(1, stride):
        target = tmp_path / f"killed-{step}"
        killed = salvage(folder, target, kill_at(step))
        if killed.returncode == 0:
            break
        assert killed.returncode == -signal.SIGKILL
        if not list(target.glob("*")) or (state := state_of(target)) in states:
            continue
        states.append(state)
        try:
            server = start_server("--data-dir", target)
        except ServerDidNotStart as failure:
            refused.append((target, failure.log))
        else:
            assert exported(server) == whole, target
            assert len(killed.stdout.splitlines()) == len(findings)
    assert contents(folder) == before
    assert len(refused) > 4
    assert all("a salvage into it has not finished" in log for _, log in refused)

    for target, _ in [refused[0], *refused[-3:]]:
        assert "has not finished" in salvage(target, tmp_path / "other").stderr
        assert salvage(folder, target).returncode == 0
        assert {path.name for path in target.iterdir()} == {"gluepot-format", "store"}
        assert exported(start_server("--data-dir", target)) == whole


def test_salvage_refuses_a_target_that_is_a_damaged_folder(folder, tmp_path):
    target = shutil.copytree(folder, tmp_path / "target")
    (target / "store/CURRENT").unlink()
    before = contents(target)
    done = run(BIN_DIR / "gluepot-server", "--data-dir", folder, "--salvage", target)
    assert (done.returncode, "holds data already" in done.stderr, contents(target) == before) == (1, True, True)


def test_a_replacement_that_is_killed_at_any_step_loses_nothing(start_server, killed_starts, tmp_path):
    """The start replaces a store whose only damage is in a dropped table."""
    data = tmp_path / "data"
    server = start_server("--data-dir", data)
    create_table(server.client(), "day:string", name="dropped")
    add_partitions(server.client(), [["gone"]], table="dropped")
    server.stop()
    [flushed] = table_files(data, b"rows")
    server = start_server("--data-dir", data)
    wait_until(lambda: not flushed.exists())  # The next start compacts a file that was only flushed.
    server.stop()
    [rows] = table_files(data, b"rows")
    server = start_server("--data-dir", data)
    server.client().delete_table(DatabaseName="db", Name="dropped")  # Too small a drop to be compacted away.
    create_table(server.client(), "day:string")
    add_partitions(server.client(), [["kept"]])
    [whole] = exported(server)
    assert '"kept"' in whole
    flip_byte(rows, 40)

    states = set()
    for copy in killed_starts(data):
        stores = tuple(sorted(path.name for path in copy.glob("store*")))
        states.add(stores)
        if "store" not in stores:
            assert run(BIN_DIR / "gluepot-server", "--data-dir", copy, "--salvage", tmp_path / "new").returncode == 0
            assert exported(start_server("--data-dir", tmp_path / "new")) == [whole]
        assert exported(start_server("--data-dir", copy)) == [whole], copy
        assert {path.name for path in copy.iterdir()} == {"gluepot-format", "store"}
    assert states == {("store",), ("store", "store.new"), ("store.new", "store.old"), ("store", "store.old")}
