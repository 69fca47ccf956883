"""Catalog's lint, drift, repair and manifest. crawlers/test_reports.py has its crawl."""

import datetime
import shutil

import pytest

from gluepot import GluepotError
from lakes import create_crawler, projection, write, write_parquet
from repairs import create_table, registered

pytestmark = pytest.mark.usefixtures("python_package")

ROW = {"id": [1], "name": ["x"]}


@pytest.fixture
def lake(glue, catalog, bucket):
    """The folder of the crawled tables lake.t, which has the partitions a and b, and lake.u."""
    for path in ["t/k=a/f", "t/k=b/f", "u/k=a/f"]:
        write_parquet(bucket / path, ROW)
    create_crawler(glue, f"s3://{bucket.name}/t", f"s3://{bucket.name}/u")
    catalog.crawl("c")
    return bucket


def rules(result):
    return {(finding.table, finding.rule) for finding in result.findings}


def test_sound_tables_have_no_findings(catalog, lake):
    for table, files in [("t", 2), (None, 3)]:
        linted, compared = catalog.lint("lake", table), catalog.drift("lake", table, files=True)
        assert (linted.findings, linted.files_seen, linted.files_opened) == ([], files, files)
        assert (compared.findings, compared.changes, compared.partitions, compared.files) == ([], [], files, files)
    with pytest.raises(TypeError, match="findings"):
        bool(linted)


@pytest.mark.parametrize("table", ["t", None])
def test_a_file_of_another_format_is_a_finding_of_both(catalog, lake, table):
    write(lake / "t/k=a/f", "id,name\n1,x\n")
    for result in [catalog.lint("lake", table), catalog.drift("lake", table, files=True)]:
        [finding] = [each for each in result.findings if each.rule == "serde-mismatch"]
        assert (finding.table, "t/k=a/f" in finding.examples[0], bool(finding.cure)) == ("t", True, True)


def test_drift_tells_changes_from_those_that_fail(catalog, lake):
    write_parquet(lake / "t/k=a/f", {"id": [1]})
    result = catalog.drift("lake", "t", files=True)
    assert (result.findings, [change.column for change in result.changes]) == ([], ["name"])
    assert rules(catalog.drift("lake", "t", files=True, require=["id", "name"])) == {("t", "schema-change")}
    assert catalog.drift("lake", "t", files=True, require=["name"], where="k = 'b'").findings == []


def test_what_was_not_checked_is_never_clean(glue, catalog, lake):
    assert rules(catalog.drift("lake", "t", where="k = 'absent'")) == {("t", "unchecked")}
    link = {"Name": "link", "TargetTable": {"DatabaseName": "lake", "Name": "absent"}}
    glue.create_table(DatabaseName="lake", TableInput=link)
    assert rules(catalog.lint("lake")) == {("link", "unchecked")}
    assert rules(catalog.drift("lake")) == {("link", "unreadable")}
    shutil.rmtree(lake)
    assert catalog.lint("lake", "t").findings
    assert catalog.drift("lake", "t", files=True).findings


def test_a_refusal_raises(glue, catalog):
    glue.create_database(DatabaseInput={"Name": "my.db"})
    for method in [catalog.lint, catalog.drift, catalog.repair, catalog.manifest]:
        with pytest.raises(GluepotError) as raised:
            method("my.db", "absent")
        assert raised.value.code == "EntityNotFoundException"
    for method in [catalog.lint, catalog.drift]:
        with pytest.raises(GluepotError, match="no tables"):
            method("my.db")
    with pytest.raises(GluepotError, match="Crawler with name --last does not exist"):
        catalog.crawl("--last")


def test_repair(glue, catalog, lake):
    (lake / "t/k=a").rename(lake / "t/k=c")
    write_parquet(lake / "t/other/f", ROW)
    rehearsed = catalog.repair("lake", "t", drop_missing=True, dry_run=True)
    assert (rehearsed.dropped, list(registered(glue))) == ([("a",)], ["a", "b"])
    result = catalog.repair("lake", "t")
    assert (result.added, result.registered, result.missing, result.dropped) == (["k=c/"], 1, [("a",)], [])
    assert list(result.skipped.values()) == [["other/"]]
    descriptor = {"Location": "s3://absent/k=d"}
    glue.create_partition(
        DatabaseName="lake", TableName="t", PartitionInput={"Values": ["d"], "StorageDescriptor": descriptor}
    )
    with pytest.raises(GluepotError, match="there is no bucket absent"):
        catalog.repair("lake", "t")


def test_a_manifest_has_every_page(catalog, lake):
    for number in range(20_001):
        (lake / f"t/k=b/{number}").hardlink_to(lake / "t/k=b/f")
    assert len(catalog.manifest("lake", "t").files) == 20_003
    [file] = catalog.manifest("lake", "t", where="k = 'a'").files
    assert (file.path, file.partition) == (str(lake / "t/k=a/f"), {"k": "a"})
    assert file.size == (lake / "t/k=a/f").stat().st_size
    assert catalog.manifest("lake", "t", where="k = 'absent'").files == []


@pytest.mark.parametrize("now", [datetime.date(2026, 7, 1), datetime.datetime(2026, 7, 1, 9, tzinfo=datetime.UTC)])
def test_now_is_that_of_a_projection(glue, catalog, bucket, now):
    for day in ["2026-07-01", "2026-07-02"]:
        write_parquet(bucket / f"t/k={day}/f", ROW)
    days = projection(k={"type": "date", "format": "yyyy-MM-dd", "range": "2026-07-01,NOW"})
    create_table(glue, f"s3://{bucket.name}/t", Parameters=days)
    assert [file.partition for file in catalog.manifest("lake", "t", now=now).files] == [{"k": "2026-07-01"}]
