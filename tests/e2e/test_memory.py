"""The server's memory does not grow with its callers."""

import os
import re
from pathlib import Path

import pytest

from shapes import TABLE, create_table


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan holds on to freed memory")
def test_each_writer_does_not_keep_write_buffers_of_its_own(start_server, tmp_path):
    server = start_server("--data-dir", tmp_path / "data")
    create_table(server.client(), "k:string")
    writers = [server.client() for _ in range(8)]  # Each keeps its connection, and so its thread.
    for number, writer in enumerate(writers):
        for batch in range(40):
            rows = [{"Values": [f"{number}-{batch}-{row}"], "Parameters": {"p": "x" * 20_000}} for row in range(100)]
            assert not writer.batch_create_partition(**TABLE, PartitionInputList=rows).get("Errors")
    peak_kib = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]
    assert int(peak_kib) // 1024 < 320
