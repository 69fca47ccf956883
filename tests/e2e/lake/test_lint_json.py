"""`lint` and `drift --files` name the file, the line and the cure where Athena would fail on JSON or misread it."""

import gzip
import json

import pytest

from lakes import columns, crawl, create_crawler, formats_of, json_of, write, write_parquet

OPENX = "org.openx.data.jsonserde.JsonSerDe"
HCATALOG = "org.apache.hive.hcatalog.data.JsonSerDe"
RECORDS = [{"id": 1, "Tags": {"costCentre": "a"}}, {"id": 2, "Tags": {"costCentre": "é"}}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)

# The file, and the rule, the line and words of the cure.
SPOILED = {
    "indented": ("\n".join(json.dumps(record, indent=2) for record in RECORDS), "indented-json", 1, "one line"),
    "as Firehose writes": (LINES.replace("\n", ""), "joined-records", 1, "Firehose"),
    "one array": (json.dumps(RECORDS), "json-array", 1, "a line of its own"),
    "keys that differ in case": (LINES + '{"id": 3, "ID": 4}\n', "duplicate-key", 3, "case.insensitive"),
    "a colon in a nested key": ('{"id": 1, "tags": {"dc:title": "a"}}\n', "field-name", None, "mapping."),
}


def create_events(glue, bucket, serde, settings=None, **types):
    glue.create_database(DatabaseInput={"Name": "lake"})
    storage = formats_of(serde, settings) | {"Location": f"s3://{bucket.name}/events/", "Columns": columns(**types)}
    glue.create_table(DatabaseName="lake", TableInput={"Name": "events", "StorageDescriptor": storage})


def crawl_events(glue, bucket):
    create_crawler(glue, f"s3://{bucket.name}/events")
    crawl(glue)


def assert_both_fail(cli, file, rule, line, cure):
    findings = json_of(cli, "lint", "lake.events", returncode=1)["Findings"]
    [finding] = [each for each in findings if each["Rule"] == rule]
    assert finding["Examples"][0].startswith(f"{file}, line {line}: " if line else f"{file}: ")
    assert cure in finding["Cure"]
    [misreading] = json_of(cli, "drift", "lake.events", "--files", returncode=1)["Misreadings"]
    assert (misreading["Rule"], misreading["Member"], misreading.get("Line")) == (rule, file, line)
    assert cure in misreading["Cure"]


def assert_both_pass(cli):
    report = json_of(cli, "lint", "lake.events")
    assert (report["Findings"], report["FilesOpened"]) == ([], 1)
    assert json_of(cli, "drift", "lake.events", "--files")["Misreadings"] == []


@pytest.mark.parametrize("spoiled", SPOILED)
def test_a_crawled_table_that_athena_cannot_read(glue, cli, bucket, spoiled):
    text, *expected = SPOILED[spoiled]
    write(bucket / "events/a.json", text)
    crawl_events(glue, bucket)
    assert_both_fail(cli, f"s3://{bucket.name}/events/a.json", *expected)


def test_a_crawled_table_of_sound_lines(glue, cli, bucket):
    more = {"id": 2**40, "ratio": 0.5, "mixed": [1, "a", {"b": None}], "empty": {}, "none": None, "items": []}
    write(bucket / "events/a.json.gz", gzip.compress((LINES + json.dumps(more)).encode()))
    crawl_events(glue, bucket)
    assert_both_pass(cli)


def test_a_fields_name_is_judged_in_other_formats_too(glue, cli, bucket):
    write_parquet(bucket / "events/a.parquet", {"tags": [[{"dc:title": "a"}]]})
    crawl_events(glue, bucket)
    assert_both_fail(cli, f"s3://{bucket.name}/events/a.parquet", "field-name", None, "underscores")


def test_a_value_beyond_what_the_crawl_sampled(glue, cli, bucket):
    write(bucket / "events/a.json", '{"id": 1}\n' * 1500 + '{"id": 3000000000}\n')
    crawl_events(glue, bucket)
    assert_both_fail(cli, f"s3://{bucket.name}/events/a.json", "json-value", 1501, "wider type")


@pytest.mark.parametrize("serde", [HCATALOG, "org.apache.hadoop.hive.serde2.JsonSerDe"])
def test_an_iso_time_under_hives_serde(glue, cli, bucket, serde):
    write(bucket / "events/a.json", '{"at": "2026-07-31 09:30:00"}\n{"at": "2026-07-31T09:30:00Z"}\n')
    create_events(glue, bucket, serde, at="timestamp")
    assert_both_fail(cli, f"s3://{bucket.name}/events/a.json", "json-value", 2, "timestamp.formats")


@pytest.mark.parametrize(
    ("serde", "text", "settings", "type_"),
    [
        (OPENX, '{"id": 1, "ID": 2}', {"case.insensitive": "false", "mapping.c": "ID"}, "int"),
        (OPENX, '{"c": {"dc:title": "a"}}', {"mapping.title": "dc:title"}, "struct<title:string>"),
        (OPENX, '{"c": {"dc:title": "a"}}', {}, "map<string,string>"),
        (HCATALOG, '{"c": "2026-07-31T09:30:00Z"}', {"timestamp.formats": "yyyy-MM-dd'T'HH:mm:ss'Z'"}, "timestamp"),
    ],
)
def test_the_cures_work(glue, cli, bucket, serde, text, settings, type_):
    write(bucket / "events/a.json", text)
    create_events(glue, bucket, serde, settings, c=type_)
    assert_both_pass(cli)


def advice(cli, *flags, returncode=0):
    schemas = json_of(cli, "drift", "lake.events", "--files", *flags, returncode=returncode)["Schemas"]
    changes = [change for schema in schemas for change in schema["Changes"]]
    return [(change["Verdict"], change.get("Column")) for change in changes if change["Verdict"] != "ALLOWED"]


AGENT = {"mapping.agent": "User-Agent"}
DOTS = {"dots.in.keys": "true"}


@pytest.mark.parametrize(
    ("serde", "text", "settings", "types", "added"),
    [
        (OPENX, '{"h": {"user-agent": "a"}}', AGENT, {"h": "struct<agent:string>"}, []),
        (OPENX, '{"h": [{"user-agent": "a", "n": 1}]}', AGENT, {"h": "array<struct<agent:string>>"}, ["h.element.n"]),
        (OPENX, '{"user-agent": "a", "agent": {"b": 1}, "n": 1}', AGENT, {"agent": "string"}, ["n"]),
        (OPENX, '{"a.b": {"c.d": 1}}', DOTS, {"a_b": "struct<c_d:int>"}, []),
        (OPENX, '[1, "a"]', {}, {"id": "int", "name": "string"}, []),
        (OPENX, '[1]\n{"name": "a"}', {}, {"id": "int", "name": "string"}, []),
        (OPENX, '{"s": [1, "a"]}', {}, {"s": "struct<id:int,name:string>"}, []),
        (OPENX, '{"a": 1, "A": 2}', {"case.insensitive": "false", "mapping.b": "A"}, {"a": "int", "b": "int"}, []),
        (HCATALOG, '{"_col0": 1, "n": 1}', {}, {"id": "int"}, ["n"]),
    ],
)
def test_drift_finds_each_key_where_the_serde_reads_it(glue, cli, bucket, serde, text, settings, types, added):
    write(bucket / "events/a.json", text)
    create_events(glue, bucket, serde, settings, **types)
    assert advice(cli, "--require", ",".join(types)) == [("UPDATE_TABLE", column) for column in added]


def test_a_row_by_position_may_lack_a_required_column(glue, cli, bucket):
    write(bucket / "events/a.json", "[1]\n")
    create_events(glue, bucket, OPENX, id="int", name="string")
    assert advice(cli, "--require", "name", returncode=1) == [("FAIL", "name")]


def test_drift_compares_the_records_within_a_cloudtrail_log(glue, cli, bucket):
    write(bucket / "events/a.json", '{"Records": [{"eventName": "a", "n": 1}]}')
    storage = formats_of("com.amazon.emr.hive.serde.CloudTrailSerde")
    storage |= {"InputFormat": "com.amazon.emr.cloudtrail.CloudTrailInputFormat"}
    storage |= {"Location": f"s3://{bucket.name}/events/", "Columns": columns(eventname="string")}
    glue.create_database(DatabaseInput={"Name": "lake"})
    glue.create_table(DatabaseName="lake", TableInput={"Name": "events", "StorageDescriptor": storage})
    assert advice(cli, "--require", "eventname") == [("UPDATE_TABLE", "n")]
