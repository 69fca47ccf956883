"""A data folder moves between this build and one with conda-forge's libraries, whose RocksDB is years newer."""

import itertools

import pytest

from checks import wait_until
from damage import flip_byte, table_files
from plain_client import assert_consistent
from programs import BIN_DIR, Server, run
from shapes import TABLE, add_partitions, create_table, listed

# So many that dropping their table deletes a range, and not each key.
MANY_ROWS = [[f"{n:04}"] for n in range(1500)]


@pytest.fixture(params=["to conda-forge", "from conda-forge"])
def builds(request, conda_programs):
    """The folder of the programs that write first, and that of the others."""
    return (BIN_DIR, conda_programs) if request.param == "to conda-forge" else (conda_programs, BIN_DIR)


@pytest.fixture
def start(tmp_path):
    servers = []

    def start_build(bin_dir, folder):
        servers.append(Server(tmp_path, ["--data-dir", folder], bin_dir=bin_dir))
        return servers[-1]

    yield start_build
    for server in servers:
        server.kill()


def change(server, turn):
    """Adds rows to db.t and deletes one, drops the table of the turn before, and saves a snapshot."""
    glue = server.client()
    if turn == 0:
        create_table(glue, "n:string", indexes={"by_n": ["n"]})
    else:
        glue.delete_table(DatabaseName="db", Name=f"of_turn_{turn - 1}")
        glue.delete_partition(**TABLE, PartitionValues=[f"{turn - 1}-gone"])
    add_partitions(glue, [[f"{turn}-kept"], [f"{turn}-gone"]])
    create_table(glue, "n:string", name=f"of_turn_{turn}")
    add_partitions(glue, MANY_ROWS, table=f"of_turn_{turn}")
    assert server.cli("snapshot", "save", f"turn-{turn}").returncode == 0


def assert_is_as_after(server, turn):
    glue = server.client()
    rows = sorted([[f"{turn}-gone"], *([f"{each}-kept"] for each in range(turn + 1))])
    assert listed(glue) == listed(glue, "n >= '0'") == rows
    assert [table["Name"] for table in glue.get_tables(DatabaseName="db")["TableList"]] == [f"of_turn_{turn}", "t"]
    assert listed(glue, table=f"of_turn_{turn}") == MANY_ROWS
    assert_consistent(server)


@pytest.mark.parametrize("end", [Server.stop, Server.kill])
def test_two_builds_take_turns_with_one_folder(builds, start, tmp_path, end):
    """A stop leaves all in table files. A kill leaves the turn's writes in the log. Six turns bring compactions."""
    folder = tmp_path / "data"
    turns = itertools.cycle(builds)
    server = start(next(turns), folder)
    for turn in range(6):
        change(server, turn)
        export = server.cli("export").stdout
        end(server)
        assert any(log.stat().st_size for log in folder.glob("store/*.log")) == (end is Server.kill)
        server = start(next(turns), folder)
        assert_is_as_after(server, turn)
        assert server.cli("export").stdout == export
    assert server.cli("snapshot", "restore", "turn-0").returncode == 0
    assert_is_as_after(server, 0)


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_build_salvages_the_others_folder_and_the_other_opens_the_copy(builds, start, tmp_path, has_manifest):
    writer, salvager = builds
    for turn, end in enumerate([Server.stop, Server.kill]):
        server = start(writer, tmp_path / "data")
        change(server, turn)
        end(server)
    if not has_manifest:
        for manifest in tmp_path.glob("data/store/MANIFEST-*"):
            manifest.unlink()
    done = run(salvager / "gluepot-server", "--data-dir", tmp_path / "data", "--salvage", tmp_path / "new")
    assert (done.returncode, done.stderr) == (0, "")
    assert_is_as_after(start(writer, tmp_path / "new"), 1)


def test_a_store_that_one_build_rewrote_to_shed_damage_opens_in_the_other(builds, start, tmp_path):
    writer, reader = builds
    folder = tmp_path / "data"
    server = start(writer, folder)
    create_table(server.client(), "n:string", name="doomed")
    add_partitions(server.client(), MANY_ROWS, table="doomed")
    server.stop()
    [flushed] = table_files(folder, b"rows")
    server = start(writer, folder)
    wait_until(lambda: not flushed.exists())  # This start compacts it.
    server.stop()
    [damaged] = table_files(folder, b"rows")
    server = start(writer, folder)
    flip_byte(damaged, 40)
    assert server.cli("check").returncode == 1
    server.client().delete_table(DatabaseName="db", Name="doomed")
    change(server, 0)
    assert_consistent(server)
    server.stop()
    assert_is_as_after(start(reader, folder), 0)
