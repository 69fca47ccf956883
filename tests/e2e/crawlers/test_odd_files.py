"""Files that go, or cannot be read, and tables that cannot be stored. The crawl goes on, and takes nothing away."""

import itertools
import os
import shutil
import threading

import pytest

from checks import needs_linux
from lakes import avro_bytes, crawl, create_crawler, findings, last_crawl, parquet_bytes, types, write
from mock_s3 import MockS3
from repairs import create_table, registered

CSV = "id,name\n1,x\n"
DELETES = {"SchemaChangePolicy": {"DeleteBehavior": "DELETE_FROM_DATABASE"}}


@pytest.fixture
def s3(start_server):
    """An S3 server with two partitions, which the crawler of `s3.gluepot` has crawled."""
    with MockS3() as mock:
        mock.keys, mock.content = ["t/k=1/f", "t/k=2/f"], CSV.encode()
        mock.gluepot = start_server("--s3-endpoint", mock.url)
        create_crawler(mock.gluepot.client(), "s3://lake/t", **DELETES)
        crawl(mock.gluepot.client())
        yield mock


def test_a_writer_that_renames_its_files_into_place(glue, cli, bucket, root):
    for number in range(200):
        write(bucket / f"t/k=1/{number:03}.csv", CSV)
    create_crawler(glue, f"{root}t", **DELETES)
    done = threading.Event()

    def rename_files():
        for number in itertools.count():
            if done.is_set():
                return
            write(bucket / "draft", CSV)
            (bucket / "draft").rename(bucket / f"t/k=1/part-{number}.tmp")
            if number >= 20:
                (bucket / f"t/k=1/part-{number - 20}.tmp").rename(bucket / f"t/k=1/part-{number % 20}.csv")

    writer = threading.Thread(target=rename_files)
    writer.start()
    try:
        for _ in range(5):
            assert (list(types(crawl(glue)["t"])), list(registered(glue)), findings(cli)) == (["id", "name"], ["1"], [])
    finally:
        done.set()
        writer.join()


def test_a_key_that_is_renamed_after_the_listing_keeps_its_partition(s3):
    s3.keys = ["t/k=1/f", "t/k=2/f.tmp"]

    def rename(request):
        if request.path.endswith(".tmp"):
            s3.keys = ["t/k=1/f", "t/k=2/f"]

    s3.interfere = rename
    glue = s3.gluepot.client()
    assert crawl(glue)["t"]["Parameters"]["objectCount"] == "1"
    assert (list(registered(glue)), findings(s3.gluepot.cli)) == (["1", "2"], [])


def test_a_key_that_is_forbidden_is_named_and_keeps_its_partition(s3):
    s3.interfere = lambda request: request.path.endswith("2/f") and request.refuse(403, "AccessDenied")
    glue = s3.gluepot.client()
    crawl(glue)
    assert (list(registered(glue)), findings(s3.gluepot.cli)) == (
        ["1", "2"],
        [("unreadable-file", "s3://lake/t/k=2/f")],
    )


def test_a_file_that_is_a_table_and_cannot_be_read_is_not_deleted(s3):
    glue = s3.gluepot.client()
    s3.keys.append("u/f")
    glue.update_crawler(Name="c", Targets={"S3Targets": [{"Path": "s3://lake/u/f"}]})
    assert "f" in crawl(glue)
    glue.update_crawler(Name="c", Targets={"S3Targets": [{"Path": "s3://lake/u"}, {"Path": "s3://lake/t"}]})
    s3.interfere = lambda request: request.path.endswith("u/f") and request.refuse(403, "AccessDenied")
    assert list(crawl(glue)) == ["f", "t"]


@pytest.mark.parametrize("path", ["s3://lake/t", "s3://lake/t/k=1/f"])
def test_a_crawl_that_can_read_no_file_fails(s3, path):
    glue = s3.gluepot.client()
    glue.update_crawler(Name="c", Targets={"S3Targets": [{"Path": path}]})
    s3.interfere = lambda request: request.path.startswith("/lake/t") and request.refuse(403, "AccessDenied")
    glue.start_crawler(Name="c")
    last = last_crawl(glue)
    assert (last["Status"], list(registered(glue))) == ("FAILED", ["1", "2"])
    assert last["ErrorMessage"].startswith("No file could be read. Cannot read 's3://lake/t/k=1/f'")


def schemas(glue):
    """Of the table t and its partitions."""
    table = glue.get_table(DatabaseName="lake", Name="t")["Table"]
    partitions = glue.get_partitions(DatabaseName="lake", TableName="t")["Partitions"]
    return [
        (types(each), each["StorageDescriptor"]["SerdeInfo"], each.get("Parameters", {}).get("avro.schema.literal"))
        for each in [table, *partitions]
    ]


def test_a_key_that_is_renamed_after_the_listing_takes_no_column_away(s3):
    glue = s3.gluepot.client()
    before = schemas(glue)
    s3.keys, s3.content = ["t/k=1/f", "t/k=1/g.tmp"], b"id,name\n1,2\n"

    def rename(request):
        if request.path.endswith(".tmp"):
            s3.keys = ["t/k=1/f", "t/k=1/g", "t/k=2/f"]

    s3.interfere = rename
    crawl(glue)
    assert schemas(glue) == before


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ('{"a": 1, "b": 1, "c": 1, "d": 1}', '{"a": 1, "b": 1, "c": 1, "d": 1.5, "e": 1}'),
        (avro_bytes({"a": "int"}, [{"a": 1}]), avro_bytes({"a": "long", "b": "int"}, [{"a": 1, "b": 1}])),
    ],
    ids=["json", "avro"],
)
@pytest.mark.parametrize("spoil", [os.mkfifo, lambda path: path.write_bytes(b"\0\1")], ids=["unreadable", "unknown"])
def test_a_file_that_is_left_out_changes_no_schema_until_it_is_deleted(glue, bucket, root, narrow, wide, spoil):
    write(bucket / "t/k=1/f", narrow)
    write(bucket / "t/k=1/g", wide)
    create_crawler(glue, f"{root}t", **DELETES)
    crawl(glue)
    before = schemas(glue)
    (bucket / "t/k=1/g").unlink()
    spoil(bucket / "t/k=1/g")
    crawl(glue)
    assert schemas(glue) == before
    (bucket / "t/k=1/g").unlink()
    crawl(glue)
    assert [len(each[0]) for each in schemas(glue)] == [len(before[0][0]) - 1] * 2


def test_a_store_that_fails_still_fails_the_crawl(s3):
    s3.interfere = lambda request: request.path.endswith("2/f") and request.refuse(403, "InvalidAccessKeyId")
    glue = s3.gluepot.client()
    glue.start_crawler(Name="c")
    assert "t/k=2/f" in last_crawl(glue)["ErrorMessage"]


@pytest.mark.parametrize(
    "make",
    [
        os.mkfifo,
        lambda path: path.symlink_to("nowhere"),
        lambda path: path.symlink_to(path.parents[3].parent),
        lambda path: path.symlink_to(path.parent),
        lambda path: path.with_name("f\x03").write_text(CSV),
        pytest.param(
            lambda path: path.with_name(os.fsdecode(b"f\xff")).write_text(CSV),
            marks=needs_linux("a file name that is not UTF-8"),
        ),
    ],
    ids=["pipe", "broken link", "link out", "link up", "control character", "not UTF-8"],
)
def test_what_cannot_be_read_is_named_and_takes_nothing_away(glue, cli, bucket, root, make):
    write(bucket / "t/k=1/f", CSV)
    write(bucket / "t/k=2/f", "id,name,more\n1,x,y\n")
    create_crawler(glue, f"{root}t", **DELETES)
    crawl(glue)
    (bucket / "t/k=2/f").unlink()
    make(bucket / "t/k=2/f")
    write(bucket / "t/k=3/f", CSV)
    assert (list(types(crawl(glue)["t"])), list(registered(glue))) == (["id", "name", "more"], ["1", "2", "3"])
    kind, location = findings(cli)[0]
    assert (kind, location.startswith(f"{root}t/k=2/f")) == ("unreadable-file", True)


def test_a_table_behind_a_broken_link_is_kept(glue, cli, bucket, root):
    write(bucket / "t/a/f", CSV)
    write(bucket / "t/b/f", '{"a": 1}')
    create_crawler(glue, f"{root}t", **DELETES)
    before = crawl(glue)
    shutil.rmtree(bucket / "t/b")
    (bucket / "t/b").symlink_to("unmounted")
    assert crawl(glue) == before
    assert ("not-retired", f"{root}t/b/") in findings(cli)


@pytest.mark.parametrize(
    ("path", "content", "kind", "location"),
    [
        ("k=%01/f", CSV, "partition-not-stored", "k=%01/"),
        ("k=/f", CSV, "partition-not-stored", "k=/"),
        ("k=%61/f", CSV, "partition-not-stored", "k=a/"),
        ("k=b/g", parquet_bytes({"n" * 256: [1]}), "unknown-file", "k=b/g"),
        ("k=b/g", '{"a\\nb": 1}', "unknown-file", "k=b/g"),
        ("k=c/_delta_log/0.json", "{}", "table-log", "k=c/"),
    ],
    ids=range(6),
)
def test_one_folder_or_file_is_left_out_of_its_table(glue, cli, bucket, root, path, content, kind, location):
    for name, text in {"k=a/f": CSV, "k=b/f": CSV, path: content}.items():
        write(bucket / "t" / name, text)
    create_table(glue, f"{root}t", StorageDescriptor={"Location": f"{root}t"})
    create_crawler(glue, f"{root}t", **DELETES)
    assert (list(types(crawl(glue)["t"])), list(registered(glue))) == (["id", "name"], ["a", "b"])
    assert (kind, f"{root}t/{location}") in findings(cli)


def test_a_value_that_an_index_refuses_costs_only_its_partition(glue, cli, bucket, root):
    for value in ["1", "1x", "2"]:
        write(bucket / f"t/k={value}/f", parquet_bytes({"a": [1]}))
    create_table(glue, f"{root}t", key_type="int", indexes=[{"IndexName": "i", "Keys": ["k"]}])
    create_crawler(glue, f"{root}t")
    crawl(glue)
    assert (list(registered(glue)), findings(cli)) == (["1", "2"], [("partition-not-stored", f"{root}t/k=1x/")])


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"k=1/k=2/f": CSV}, "table-not-stored"),
        ({"other=1/f": CSV}, "table-not-stored"),
        ({"k=2/f": '{"a": 1}'}, "table-not-stored"),
        ({"0": CSV, "_delta_log/0.json": "{}"}, "table-log"),
        ({"k=2/f": CSV, ".hoodie/hoodie.properties": "a=b"}, "table-log"),
        ({"data/f": CSV, "metadata/v1.metadata.json": "{}"}, "table-log"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_stored_stays_as_it_was_and_the_others_are_written(glue, cli, bucket, root, files, kind):
    write(bucket / "a/k=1/f", CSV)
    create_crawler(glue, f"{root}a", f"{root}b", **DELETES)
    before = crawl(glue)["a"]
    shutil.rmtree(bucket / "a")
    for path, content in files.items():
        write(bucket / "a" / path, content)
    write(bucket / "b/f", CSV)
    tables = crawl(glue)
    assert (list(tables), tables["a"], findings(cli)) == (["a", "b"], before, [(kind, f"{root}a/")])
    assert len(glue.get_partitions(DatabaseName="lake", TableName="a")["Partitions"]) == 1


def test_no_table_is_made_above_one_with_a_log(glue, cli, bucket, root):
    for path in ["t/delta/0", "t/delta/_delta_log/0.json", "t/delta/part", "t/plain/f"]:
        write(bucket / path, CSV)
    create_crawler(glue, f"{root}t")
    assert list(crawl(glue)) == ["plain"]
    assert findings(cli) == [("table-log", f"{root}t/delta/"), ("split", f"{root}t/")]
