"""The real server on a small file system. tests/catalog/full_disk_test.cc tests the same where none can be mounted."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from checks import needs_linux, skip_unless_in_ci, wait_until
from plain_client import assert_consistent
from shapes import add_partitions, create_table, listed

pytestmark = needs_linux("a mount namespace")

MIB = 1 << 20


@pytest.fixture
def disk(tmp_path):
    """A file system of 32 MiB, which is mounted only in the namespace of a process that ends with the test."""
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path / "disk"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            skip_unless_in_ci("This user may not mount in a namespace.")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}/disk")


def noise(seed):
    return {"p": random.Random(seed).randbytes(25_000).hex()}


def fill(glue):
    """Returns the partitions of db.t that fitted."""
    create_table(glue, "n:string")
    rows = []
    with pytest.raises(ClientError, match="InternalServiceException.*No space left on device"):
        for n in range(1000):
            add_partitions(glue, [[f"{n:03}"]], Parameters=noise(n))
            rows.append([f"{n:03}"])
    assert len(rows) > 200
    return rows


def write_databases(path, count):
    path.write_text("".join(json.dumps({"Database": {"Name": f"d{n}", "Parameters": noise(n)}}) for n in range(count)))
    return path


def wait_until_nearly_empty(disk):
    wait_until(lambda: shutil.disk_usage(disk).used < MIB)


@pytest.mark.parametrize("databases", [1000, 200], ids=["while staged", "while applied"])
def test_an_import_that_does_not_fit_leaves_nothing(start_server, disk, tmp_path, databases):
    server = start_server("--sample", "--data-dir", disk / "data")
    before = server.cli("export").stdout
    imported = server.cli("import", write_databases(tmp_path / "large.jsonl", databases))
    assert (imported.returncode, "No space left on device" in imported.stderr) == (1, True), imported.stderr
    wait_until_nearly_empty(disk)
    assert server.cli("export").stdout == before
    create_table(server.client())
    assert_consistent(server)


def test_a_full_store_is_exported_starts_again_and_drops_a_table(start_server, disk):
    server = start_server("--data-dir", disk / "data")
    rows = fill(server.client())
    assert server.cli("export").stdout.count('{"Partition":') == len(rows)
    server.kill()
    glue = start_server("--data-dir", disk / "data").client()
    assert listed(glue) == rows
    glue.delete_table(DatabaseName="db", Name="t")
    wait_until_nearly_empty(disk)
    fill(glue)


@pytest.mark.parametrize("seeded", [False, True])
def test_a_full_store_is_reset(start_server, disk, tmp_path, seeded):
    seed = ["--import", write_databases(tmp_path / "seed.jsonl", 10), "--import-everywhere"] if seeded else []
    server = start_server("--data-dir", disk / "data", *seed)
    fill(server.client())
    reset = server.cli("call", "ResetCatalog", "{}")
    assert reset.returncode == 0, reset.stderr
    assert len(server.client().get_databases()["DatabaseList"]) == (10 if seeded else 0)
    wait_until(lambda: shutil.disk_usage(disk).used < 3 * MIB)
    assert_consistent(server)


def test_on_a_disk_that_another_program_has_filled_it_starts_for_reads(start_server, disk):
    server = start_server("--sample", "--data-dir", disk / "data")
    before = server.cli("export").stdout
    server.kill()
    (disk / "other").write_bytes(bytes(shutil.disk_usage(disk).free))
    server = start_server("--sample", "--data-dir", disk / "data")
    assert "serving only reads" in server.log()
    assert server.cli("export").stdout == before
    with pytest.raises(ClientError, match="InternalServiceException.*No space left on device"):
        create_table(server.client())
    (disk / "other").unlink()
    create_table(server.client())
    assert_consistent(server)
