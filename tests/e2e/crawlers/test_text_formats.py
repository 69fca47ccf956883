"""Crawls of CSV and JSON, plain and compressed."""

import bz2
import gzip
import io
import json
import struct
import zipfile
from unittest import mock

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from lakes import types

CSV = "id,Name,price,paid\n1,Åsa,1.5,TRUE\n2,b,2,false\n"
CSV_TYPES = {"id": "bigint", "name": "string", "price": "double", "paid": "boolean"}


def test_a_csv_table(crawled, root):
    table = crawled(CSV)
    descriptor = table["StorageDescriptor"]
    assert types(table) == CSV_TYPES
    expected = {
        "classification": "csv",
        "delimiter": ",",
        "columnsOrdered": "true",
        "areColumnsQuoted": "false",
        "skip.header.line.count": "1",
        "compressionType": "none",
        "typeOfData": "file",
        "objectCount": "1",
        "sizeKey": str(len(CSV.encode())),
        "recordCount": "2",
        "CrawlerSchemaSerializerVersion": "1.0",
    }
    assert expected.items() <= table["Parameters"].items()
    assert descriptor["Parameters"] == table["Parameters"]
    assert descriptor["SerdeInfo"] == {
        "SerializationLibrary": "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
        "Parameters": {"field.delim": ","},
    }
    assert descriptor["InputFormat"] == "org.apache.hadoop.mapred.TextInputFormat"
    assert (descriptor["Location"], descriptor["NumberOfBuckets"]) == (f"{root}t/", -1)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("name,city\na,b\n", {"col0": "string", "col1": "string"}),
        ("1,a\n2,b\n", {"col0": "bigint", "col1": "string"}),
        (",n\n0,1\n", {"col0": "bigint", "col1": "string"}),
        ("n,\n1,2\n", {"n": "bigint", "col1": "bigint"}),
        (f"{'n' * 150},m\n1,2\n", {"col0": "string", "col1": "string"}),
        ("day,n,none\n2026-07-10,99999999999,\n", {"day": "string", "n": "bigint", "none": "string"}),
    ],
)
def test_the_header_rule(crawled, content, expected):
    table = crawled(content)
    assert types(table) == expected
    assert ("skip.header.line.count" in table["Parameters"]) == ("col0" not in expected)


def test_quotes_are_recorded_and_warned_of(crawled, remarks):
    assert crawled('id,name\n1,"a, b"\n')["Parameters"]["areColumnsQuoted"] == "true"
    assert "t/ has quoted fields" in remarks()


@pytest.mark.parametrize("writer", ["pandas", "duckdb"])
@pytest.mark.parametrize(("name", "whole"), [("csv", "bigint"), ("json", "int")])
def test_files_of_real_writers(crawled, tmp_path, writer, name, whole):
    frame = pd.DataFrame({"id": [1, 2], "note": ["a,\nb", None], "price": [None, 1.5], "paid": [True, False]})
    file = tmp_path / f"f.{name}.gz"
    if writer == "duckdb":
        with duckdb.connect() as database:
            database.register("frame", pa.table(frame))
            database.execute(f"COPY frame TO '{file}' (FORMAT {name})")
    elif name == "csv":
        frame.to_csv(file, index=False)
    else:
        frame.to_json(file, orient="records", lines=True)
    assert types(crawled(file.read_bytes())) == {"id": whole, "note": "string", "price": "double", "paid": "boolean"}


def test_a_json_table(crawled):
    records = [
        {"userId": 1, "Big": 2**40, "n": 1, "mixed": 1, "none": None, "items": [], "at": {"X": 1}},
        {"userId": 2, "n": 1.5, "mixed": "x", "items": [{"sku": "a"}], "at": {"y": True}},
    ]
    table = crawled("\ufeff" + "\r\n\r\n".join(map(json.dumps, records)))
    assert types(table) == {
        "userid": "int",
        "big": "bigint",
        "n": "double",
        "mixed": "string",
        "none": "string",
        "items": "array<struct<sku:string>>",
        "at": "struct<X:int,y:boolean>",
    }
    assert table["StorageDescriptor"]["SerdeInfo"] == {
        "SerializationLibrary": "org.openx.data.jsonserde.JsonSerDe",
        "Parameters": {"paths": "Big,at,items,mixed,n,none,userId"},
    }
    assert (table["Parameters"]["classification"], table["Parameters"]["recordCount"]) == ("json", "2")


@pytest.mark.parametrize("count", [2, 200_000])
def test_a_file_that_is_one_array(crawled, count):
    assert types(crawled(json.dumps([{"a": 1}] * count, indent=1))) == {"array": "array<struct<a:int>>"}


def zipped(content, names=("f.csv",)):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return file.getvalue()


class Pipe(io.BytesIO):
    """A writer cannot go back in it to fill in a size."""

    def seek(self, *_):
        raise OSError


def zipped_in_a_stream(content, method):
    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w", method) as archive, archive.open("f.csv", "w") as file:
        file.write(content)
    return pipe.getvalue()


def in_zip64(content, method):
    """With the records of a large archive, and no number where a small one has it."""
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 1), mock.patch.object(zipfile, "ZIP_FILECOUNT_LIMIT", 0):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", method) as archive:
            archive.writestr("f.csv", content)
    return file.getvalue()[:-14] + b"\xff" * 12 + bytes(2)


def in_hadoop_block(content, codec):
    block = pa.compress(content, codec, asbytes=True)
    return struct.pack(">II", len(content), len(block)) + block


def in_snappy_frame(content):
    """The checksum, which the crawler does not read, is left 0."""
    block = bytes(4) + pa.compress(content, "snappy", asbytes=True)
    return b"\xff\x06\x00\x00sNaPpY\x00" + len(block).to_bytes(3, "little") + block


@pytest.mark.parametrize(
    ("expected", "name", "compress"),
    [
        ("gzip", "f", gzip.compress),
        ("gzip", "f", lambda content: gzip.compress(content[:9]) + gzip.compress(content[9:])),
        ("bzip2", "f", bz2.compress),
        ("zip", "f", zipped),
        ("zip", "f", lambda content: zipped_in_a_stream(content, zipfile.ZIP_STORED)),
        ("zip", "f", lambda content: zipped_in_a_stream(content, zipfile.ZIP_DEFLATED)),
        ("zip", "f", lambda content: in_zip64(content, zipfile.ZIP_STORED)),
        ("zip", "f", lambda content: in_zip64(content, zipfile.ZIP_DEFLATED)),
        ("lz4", "f", lambda content: pa.compress(content, "lz4", asbytes=True)),
        ("lz4", "f.lz4", lambda content: in_hadoop_block(content, "lz4_raw")),
        ("snappy", "f.snappy", lambda content: in_hadoop_block(content, "snappy")),
        ("snappy", "f", in_snappy_frame),
    ],
)
def test_compression(crawled, expected, name, compress):
    table = crawled(compress(CSV.encode()), name)
    assert types(table) == CSV_TYPES
    assert (table["Parameters"]["compressionType"], table["StorageDescriptor"]["Compressed"]) == (expected, True)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
def test_only_a_sample_is_read(crawled, compress):
    rows = 300_000
    table = crawled(compress(b"id,n\n" + b"12345,1\n" * rows + b"late,late\n"))
    assert types(table) == {"id": "bigint", "n": "bigint"}
    if compress is bytes:
        assert int(table["Parameters"]["recordCount"]) == pytest.approx(rows, rel=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("one\ncolumn\n", "neither JSON, nor CSV"),
        (CSV.encode("utf-16"), "UTF-16"),
        ('{"a": 1}\n{"a": 2}\n{"a": oops}\n', "its record 3 is not"),
        (gzip.compress(CSV.encode())[:-20], "gzip"),
        (zipped(CSV, ["a", "b"]), "one file"),
        (zipped_in_a_stream(CSV.encode(), zipfile.ZIP_BZIP2), "another method than Deflate"),
        (pa.compress(CSV.encode(), "zstd", asbytes=True), "zstd, which Glue's crawlers do not open"),
        ("sep=;\nid;n\n1;2\n", "Excel's sep="),
        ("id,Größe\n1,2\n".encode("cp1252"), "its first line is not UTF-8"),
    ],
    ids=range(9),
)
def test_what_is_not_understood_is_unknown_and_named(crawled, remarks, content, cause):
    table = crawled(content)
    assert (table["Parameters"]["classification"], types(table)) == ("UNKNOWN", {})
    assert cause in remarks()
