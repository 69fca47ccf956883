"""gluepot lint and drift --files over a table of each format, in many small files and in one large file."""

import json
import os
from collections.abc import Callable, Iterator

import cli
from driver import DATABASE, EVENTS, TABLE
from lab import Lab, create_database
from lakes import PARQUET_SERDE, columns, formats_of, parquet_bytes
from report import Row, duration, size
from servers import BenchError

ORIGINALS = 100  # The other files are links to these, since a file may have only so many.
SMALL_FILE_ROWS = 100
FILES_OPENED_BY_LINT = 1_000


def _csv(rows: int) -> bytes:
    return "".join(f"{n},customer {n},{n / 4}\n" for n in range(rows)).encode()


def _json(rows: int) -> bytes:
    return "".join(json.dumps({"id": n, "name": f"customer {n}", "total": n / 4}) + "\n" for n in range(rows)).encode()


def _parquet(rows: int) -> bytes:
    ids = range(rows)
    return parquet_bytes({"id": ids, "name": [f"customer {n}" for n in ids], "total": [n / 4 for n in ids]})


FORMATS: dict[str, tuple[Callable[[int], bytes], dict]] = {
    "CSV": (_csv, formats_of("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", {"field.delim": ","})),
    "JSON": (_json, formats_of("org.openx.data.jsonserde.JsonSerDe")),
    "Parquet": (_parquet, formats_of(PARQUET_SERDE)),
}


def _measure(lab: Lab, label: str, formats: dict, content: bytes, files: int) -> Iterator[Row]:
    lake = lab.new_folder()
    table = lake / "lake/events"
    table.mkdir(parents=True)
    for number in range(files):
        path = table / f"part-{number}"
        if number < ORIGINALS:
            path.write_bytes(content)
        else:
            os.link(table / f"part-{number % ORIGINALS}", path)

    with lab.empty_server("--s3-dir", lake) as server:
        create_database(server)
        storage = formats | {"Location": "s3://lake/events/"}
        storage["Columns"] = columns(id="bigint", name="string", total="double")
        server.call("CreateTable", DatabaseName=DATABASE, TableInput={"Name": TABLE, "StorageDescriptor": storage})
        idle = server.peak_memory()
        lint, drift = cli.run(server, "lint", EVENTS), cli.run(server, "drift", EVENTS, "--files")
        opened = lint.reply["FilesOpened"], drift.reply["Files"]
        if opened != (min(files, FILES_OPENED_BY_LINT), files):
            raise BenchError(f"of {label}, lint and drift opened {opened}")
        yield Row(f"{label}: `lint`", duration, lint.seconds)
        yield Row(f"{label}: `drift --files`", duration, drift.seconds)
        yield Row(f"{label}: the server's peak memory", size, server.peak_memory(), "before", idle)


def run(lab: Lab) -> Iterator[Row]:
    files, rows = (2_000, 200_000) if lab.quick else (20_000, 2_000_000)
    for name, (content_of, formats) in FORMATS.items():
        many = f"{files:,} {name} files of {SMALL_FILE_ROWS} rows"
        yield from _measure(lab, many, formats, content_of(SMALL_FILE_ROWS), files)
        yield from _measure(lab, f"one {name} file of {rows:,} rows", formats, content_of(rows), 1)
