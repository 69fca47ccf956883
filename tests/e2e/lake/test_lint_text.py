"""`lint` and `drift --files` on tables of text that Athena would misread."""

import gzip

import pytest

from lakes import columns, crawl, create_crawler, formats_of, json_of, write

LAZY = formats_of("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", {"field.delim": ","})
OPEN_CSV = formats_of("org.apache.hadoop.hive.serde2.OpenCSVSerde")
REGEX = formats_of("org.apache.hadoop.hive.serde2.RegexSerDe", {"input.regex": r"(\d+) (\w+)"})
SKIP = {"skip.header.line.count": "1"}


@pytest.fixture
def create(glue, bucket):
    def create(formats, content, parameters, first_name="id", file="part.csv"):
        write(bucket / "people" / file, content)
        storage = {"Location": f"s3://{bucket.name}/people/", "Columns": columns(**{first_name: "int"}, name="string")}
        table = {"Name": "people", "TableType": "EXTERNAL_TABLE", "Parameters": parameters}
        glue.create_database(DatabaseInput={"Name": "lake"})
        glue.create_table(DatabaseName="lake", TableInput=table | {"StorageDescriptor": storage | formats})

    return create


@pytest.mark.parametrize(
    ("formats", "content", "parameters", "rule", "line", "cure"),
    [
        (LAZY, '1,Bo\n2,"Berg, Ana"\n', {}, "quoted-delimiter", 2, "OpenCSVSerDe"),
        (OPEN_CSV, 'id,name\n1,"Berg\nAna"\n', SKIP, "quoted-line-break", 2, "Take line breaks out"),
        (LAZY, "1;Ana\n", {}, "other-delimiter", 1, "Set field.delim to ';'"),
        (OPEN_CSV, "1\tAna\n", {}, "other-delimiter", 1, "Set separatorChar to the tab character itself"),
        (OPEN_CSV, "1\x01Ana\n", {}, "other-delimiter", 1, r'U+0001 itself, which is "\u0001" in JSON'),
        (LAZY, '1;"Berg; Ana"\n', {"field.delim": ";"}, "quoted-delimiter", 1, "Set its separatorChar to ';'"),
        (LAZY, "id,name\n1,Ana\n", {}, "header-not-skipped", 1, "skip.header.line.count to 1"),
        (LAZY, "id,tax,name\n1,2,Ana\n", SKIP, "header-order", 1, "order of the table's columns"),
        (LAZY, "1,Ana\n\ufeff2,Bo\n", {}, "byte-order-mark", 2, "without the mark"),
        (LAZY, "id,name\n1.5,Ana\n", SKIP, "changed-value", 2, "a type that holds"),
        (OPEN_CSV, "1,Ana\n,Bo\n", {}, "empty-cell", 2, "use.null.for.invalid.data"),
        (REGEX, "1 Ana\n2 Bo Berg\n", {}, "no-match", 2, "Widen the pattern"),
    ],
)
def test_a_misreading_fails_with_its_file_line_and_cure(create, cli, formats, content, parameters, rule, line, cure):
    create(formats, content, parameters)

    assert [each["Rule"] for each in json_of(cli, "lint", "lake.people", returncode=1)["Findings"]] == [rule]
    for done in (cli("lint", "lake.people"), cli("drift", "lake.people", "--files")):
        words = " ".join(done.stdout.split())
        assert done.returncode == 1
        assert all(part in words for part in ("people/part.csv", f"line {line}", cure)), words


def test_a_byte_order_mark_in_the_first_name_fails(create, cli):
    create(LAZY, "\ufeffid,name\n1,Ana\n", SKIP, first_name="\ufeffid")

    assert "byte-order-mark" in [each["Rule"] for each in json_of(cli, "lint", "lake.people", returncode=1)["Findings"]]
    assert cli("drift", "lake.people", "--files").returncode == 1


@pytest.mark.parametrize(("formats", "row"), [(LAZY, "1,Köln"), (OPEN_CSV, '1,"Berg, ""Ana"""')])
def test_what_excel_writes_passes_under_a_fitting_table(create, cli, formats, row):
    create(formats, gzip.compress(f"\ufeffID,Name\r\n{row}\r\n".encode()), SKIP, file="part.csv.gz")

    assert json_of(cli, "lint", "lake.people")["Findings"] == []
    assert cli("drift", "lake.people", "--files").returncode == 0


def test_a_header_that_a_crawl_took_for_data_fails(glue, cli, bucket):
    write(bucket / "people/part.csv", "name,city\nAna,Oslo\nBo,Rome\n")
    create_crawler(glue, f"s3://{bucket.name}/people/")
    crawl(glue)

    [finding] = json_of(cli, "lint", "lake.people", returncode=1)["Findings"]
    assert finding["Rule"] == "header-not-skipped"


@pytest.mark.parametrize("parameters", [{}, {"timestamp.formats": "yyyy-MM-dd'T'HH:mm:ss"}])
def test_a_time_with_a_t_needs_its_pattern(glue, cli, bucket, parameters):
    write(bucket / "f.csv", "1,2026-07-10T09:00:00\n")
    storage = LAZY | {"Location": f"s3://{bucket.name}/", "Columns": columns(id="int", at="timestamp")}
    glue.create_database(DatabaseInput={"Name": "lake"})
    table = {"Name": "t", "StorageDescriptor": storage, "Parameters": parameters}
    glue.create_table(DatabaseName="lake", TableInput=table)
    found = json_of(cli, "lint", "lake.t", returncode=0 if parameters else 1)["Findings"]
    assert [each["Rule"] for each in found] == ([] if parameters else ["bad-value"])
    assert all("timestamp.formats, such as yyyy-MM-dd'T'HH:mm:ss" in each["Cure"] for each in found)
