"""gluepot export, gluepot import and the server's --import."""

import concurrent.futures
import json
import sys
import threading

import pytest

from gluepot import Gluepot, GluepotError
from programs import BIN_DIR, ServerDidNotStart, run
from shapes import TABLE, add_partitions, columns, create_table, listed
from test_statistics import DATA, entry

ELSEWHERE = "--region=eu-west-1"
DESCRIPTOR = {"Columns": columns("a:int"), "Location": 's3://b/é😀"\\/', "Parameters": {"z": "1", "a": ""}}


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(*keys, **members):
    return {"Table": {"DatabaseName": "db", "Name": "t", "PartitionKeys": columns(*keys), **members}}


def partition(*values, **members):
    return {"Partition": TABLE | {"Values": values, **members}}


def index(*keys, name="i"):
    descriptor = {"IndexName": name, "Keys": columns(*keys), "IndexStatus": "ACTIVE"}
    return TABLE | {"PartitionIndexDescriptorList": [descriptor]}


def fill(glue, account):
    """Gives a catalog some of everything that it can store."""
    create_table(glue, "dt:date", "n:INT", indexes={"by_n": ["n"]}, StorageDescriptor=DESCRIPTOR, Parameters={})
    glue.tag_resource(ResourceArn=f"arn:aws:glue:us-east-1:{account}:database/db", TagsToAdd={"b": "2", "a": "1"})
    glue.create_database(DatabaseInput={"Name": "bare", "CreateTableDefaultPermissions": []})
    add_partitions(glue, [["2026-07-10", "7"], ["2026-07-10", "07"], ["no date", "8"]], StorageDescriptor=DESCRIPTOR)
    add_partitions(glue, [["a\0\n", "9"]], LastAccessTime=1.5, LastAnalyzedTime=2, Parameters={})
    glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": "failed", "Keys": ["dt"]})
    statistics = [entry(kind, kind) for kind in DATA]
    glue.update_column_statistics_for_table(**TABLE, ColumnStatisticsList=statistics)
    glue.update_column_statistics_for_partition(
        **TABLE, PartitionValues=["2026-07-10", "7"], ColumnStatisticsList=statistics[:2]
    )
    for skip_archive in (False, True, False):
        definition = {"Name": "t", "PartitionKeys": columns("dt:date", "n:int", "later:string")}
        glue.update_table(DatabaseName="db", TableInput=definition, SkipArchive=skip_archive)
    add_partitions(glue, [["2026-07-11", "1", "x"]], Parameters={"k": "v"})
    glue.create_user_defined_function(DatabaseName="db", FunctionInput={"FunctionName": "f", "ClassName": "C"})
    glue.put_resource_policy(PolicyInJson='{"Statement": []}')
    encryption = {"EncryptionAtRest": {"CatalogEncryptionMode": "SSE-KMS"}}
    glue.put_data_catalog_encryption_settings(DataCatalogEncryptionSettings=encryption)


def everything(glue, account, region):
    """What Glue's own operations say of a filled catalog."""
    names = list(DATA)
    replies = [
        glue.get_databases(),
        glue.get_tags(ResourceArn=f"arn:aws:glue:{region}:{account}:database/db"),
        glue.get_table_versions(**TABLE),
        glue.get_partitions(**TABLE),
        glue.get_partitions(**TABLE, Expression="n = 7"),
        glue.get_partition_indexes(**TABLE),
        glue.get_column_statistics_for_table(**TABLE, ColumnNames=names),
        glue.get_column_statistics_for_partition(**TABLE, PartitionValues=["2026-07-10", "7"], ColumnNames=names),
        glue.get_user_defined_functions(Pattern=".*"),
        glue.get_resource_policy(),
        glue.get_data_catalog_encryption_settings(),
    ]
    text = json.dumps([reply | {"ResponseMetadata": None} for reply in replies], default=str, indent=1)
    return text.replace(f'"CatalogId": "{account}"', "ours")


def test_a_catalog_moves_to_another_account_without_loss(server, glue, cli, account):
    fill(glue, account)
    exported = succeeded(cli("export"))
    other = "9" + account[1:]
    backwards = "\n".join(reversed(exported.split("\n")))
    succeeded(server.cli("import", "-", ELSEWHERE, account=other, stdin=backwards))
    assert succeeded(server.cli("export", ELSEWHERE, account=other)) == exported
    assert everything(server.client(other, "eu-west-1"), other, "eu-west-1") == everything(glue, account, "us-east-1")
    succeeded(cli("import", "-", "--replace", stdin=exported))
    assert succeeded(cli("export")) == exported
    succeeded(cli("check"))


def test_an_empty_catalog_makes_the_round_trip(cli):
    assert "Added 0" in succeeded(cli("import", "-", stdin=succeeded(cli("export"))))


def test_what_the_aws_cli_prints_is_imported_in_any_order(server, glue, cli, account, tmp_path):
    create_table(glue, "k:int", indexes={"i": ["k"]}, StorageDescriptor=DESCRIPTOR)
    glue.update_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": columns("k:int")})
    add_partitions(glue, [["1"], ["2"], ["3"]], StorageDescriptor=DESCRIPTOR)
    config = tmp_path / "config"
    config.write_text("[default]\ncli_timestamp_format = iso8601\n")
    of_table = ["--database-name=db", "--table-name=t"]
    naming = "{DatabaseName: 'db', TableName: 't', PartitionIndexDescriptorList: PartitionIndexDescriptorList}"
    commands = [
        ["get-partitions", *of_table, "--page-size=2"],
        ["get-partition-indexes", *of_table, "--query", naming],
        ["get-table-versions", *of_table],
        ["get-tables", "--database-name=db"],
        ["get-databases"],
    ]

    def aws(command):
        env = {"AWS_ACCESS_KEY_ID": account, "AWS_ENDPOINT_URL": server.url}
        env |= {"AWS_CONFIG_FILE": str(config)} if "get-table" in command[0] else {}
        path = tmp_path / f"{command[0]}.json"
        path.write_text(succeeded(run(sys.executable, "-m", "awscli", "glue", *command, "--output=json", env=env)))
        return path

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        files = list(pool.map(aws, commands))
    assert '"CreateTime": "2' in files[3].read_text()
    succeeded(cli("import", *files, ELSEWHERE))
    assert succeeded(cli("export", ELSEWHERE)) == succeeded(cli("export"))


@pytest.mark.parametrize(
    "time",
    [1783674000.25, "2026-07-10T09:00:00.25Z", "2026-07-10T18:00:00.250000+09:00", "2026-07-10 09:00:00.25+00:00"],
)
def test_times_are_epoch_or_iso(cli, glue, time):
    succeeded(cli("import", "-", stdin=lines(table("k:int", CreateTime=time), partition("1", CreationTime=time))))
    assert glue.get_table(DatabaseName="db", Name="t")["Table"]["CreateTime"].timestamp() == 1783674000.25
    assert glue.get_partitions(**TABLE)["Partitions"][0]["CreationTime"].timestamp() == 1783674000.25


def test_joined_windows_files_with_foreign_members_are_read(cli, glue, account):
    definition = table("k:int", Status={"State": "SUCCESS"}, CatalogId="999999999999", VersionId="41")
    documents = [{"Partitions": [partition("1")["Partition"]], "NextToken": None}, definition]
    text = "".join("\ufeff" + json.dumps(document, indent=4).replace("\n", "\r\n") for document in documents)
    done = cli("import", "-", stdin=text)
    assert "Created the database db" in succeeded(done)
    assert "Table.Status" in done.stderr
    stored = glue.get_table(DatabaseName="db", Name="t")["Table"]
    assert (stored["CatalogId"], stored["VersionId"]) == (account, "41")
    assert listed(glue) == [["1"]]


GOOD = lines({"Database": {"Name": "new"}}, table("k:int", "x:double"))
BAD_FILES = {
    ":1: The file is empty": "",
    ":1: The text is UTF-16": GOOD.encode("utf-16"),
    ":1: The text has NUL bytes": GOOD.encode("utf-16-le"),
    ":3: The text is not UTF-8": GOOD.encode() + b'{"Database": {"Name": "caf\xe9"}}',
    ":2: The file is cut off": GOOD[:-20],
    ":5: Expected a member's name": GOOD + '{"Database":\n{"Name": "x",\n}}',
    ":3: Expected a JSON object, not '['": GOOD + "[]",
    ":3: JSON allows no comments": GOOD + "// more to come",
    ":3: The JSON is nested beyond": GOOD + '{"Table":' + "[" * 9999,
    ":3: This is only one page": GOOD + lines({"Partitions": [], "NextToken": "x"}),
    ":3: The object holds nothing": GOOD + lines({"Name": "t"}),
    ":3: The object holds more than one": GOOD + lines(table() | partition("1")),
    ":3: Partition.Values[0] must be a string": GOOD + lines(partition(1, 2)),
    ":3: Partition.CreationTime must be": GOOD + lines(partition("1", "2", CreationTime="2026-07-10T09:00:00")),
    ":3: 1 validation error": GOOD + lines({"Database": {"Name": "x" * 256}}),
    ":3: The tag key aws:x": GOOD + lines({"Database": {"Name": "x"}, "Tags": {"aws:x": ""}}),
    ":3: A second record for the table db.t": GOOD + lines(table(Name="T")),
    ":4: The number of partition keys": GOOD + lines(partition("1", "2"), partition("1")),
    ":3: The table db.u is in no file": GOOD + lines(partition("1", TableName="u")),
    ":3: DatabaseName is missing": GOOD + lines({"PartitionIndexDescriptorList": []}),
    ":3: Index key x has the unsupported type": GOOD + lines(index("x:double")),
    ":3: The index i cannot hold the partition db.t [a, 2]": GOOD + lines(index("k:int"), partition("a", "2")),
    ":3: VersionId '-1'": GOOD + lines(table(Name="u", VersionId="-1")),
    ":3: Version 5 is neither earlier": GOOD + lines({"TableVersion": table(VersionId="5")}),
    ":3: The catalog already has the database old": GOOD + lines({"Database": {"Name": "OLD"}}),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_named_with_line_and_cause_and_changes_nothing(cli, tmp_path, message):
    succeeded(cli("import", "-", stdin=lines({"Database": {"Name": "old"}})))
    before = succeeded(cli("export"))
    path, content = tmp_path / "bad.json", BAD_FILES[message]
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    done = cli("import", path)
    assert done.returncode == 1
    assert f"{path}{message}" in done.stderr
    assert succeeded(cli("export")) == before


def test_a_file_that_cannot_be_read_is_named(cli, tmp_path):
    assert f"Cannot read {tmp_path}: Is a directory" in cli("import", tmp_path).stderr
    assert "absent: No such file" in cli("import", tmp_path / "absent").stderr


def test_replace_overwrites_only_what_the_files_name(cli, glue):
    create_table(glue, "k:int", indexes={"i": ["k"]})
    create_table(glue, name="other")
    add_partitions(glue, [["1"], ["2"]])
    for record in (partition("1"), index("k:int"), table()):
        assert "already has" in cli("import", "-", stdin=lines(record)).stderr

    changes = lines({"Database": {"Name": "db"}}, partition("1", Parameters={"a": "b"}), partition("3"), index("k:int"))
    assert "Added 1 and replaced 3" in succeeded(cli("import", "-", "--replace", stdin=changes))
    assert listed(glue, "k > 0") == [["1"], ["2"], ["3"]]
    assert glue.get_partition(**TABLE, PartitionValues=["1"])["Partition"]["Parameters"] == {"a": "b"}
    succeeded(cli("check"))

    assert "3 earlier" in succeeded(cli("import", "-", "--replace", stdin=lines(table("k:int"), partition("9"))))
    assert listed(glue) == [["9"]]
    assert glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"] == []
    assert len(glue.get_tables(DatabaseName="db")["TableList"]) == 2
    succeeded(cli("check"))


def test_no_write_is_lost_to_an_import(cli, glue):
    create_table(glue, "k:int")
    stop = threading.Event()

    def write():
        count = 0
        while not stop.is_set():
            add_partitions(glue, [[str(count)]])
            count += 1
        return count

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        written = pool.submit(write)
        try:
            for turn in range(1, 4):
                succeeded(cli("import", "-", stdin=lines(*(partition(str(-turn * 1000 - i)) for i in range(1000)))))
        finally:
            stop.set()
    assert len(listed(glue, "k >= 0")) == written.result() > 0
    assert len(listed(glue, "k < 0")) == 3000


def test_an_export_of_several_pages_is_whole_or_says_that_it_is_not(cli, glue, tmp_path):
    succeeded(cli("generate", "db.t", "--partitions=3000"))
    succeeded(cli("generate", "db.u", "--partitions=3000"))
    exported = succeeded(cli("export"))
    assert exported.count('{"Partition":') == 6000
    twice = cli("import", "-", ELSEWHERE, stdin=exported + exported.splitlines()[0])
    assert "The first is at standard input:1" in twice.stderr
    succeeded(cli("import", "-", ELSEWHERE, stdin=exported))
    succeeded(cli("export", ELSEWHERE, "--output", tmp_path / "copy"))
    assert (tmp_path / "copy").read_text() == exported

    page = json.loads(succeeded(cli("call", "ExportCatalog", "{}")))
    glue.update_database(Name="db", DatabaseInput={"Name": "db", "Description": "changed"})
    while (done := cli("call", "ExportCatalog", json.dumps({"NextToken": page["NextToken"]}))).returncode == 0:
        page = json.loads(done.stdout)
    assert "The catalog changed during the export" in done.stderr


def test_output_takes_the_place_of_a_file_only_when_whole(server, cli, account, tmp_path, closed_port):
    succeeded(cli("generate", "db.t", "--partitions=10"))
    good, link = tmp_path / "good", tmp_path / "link"
    good.write_text("good")
    good.chmod(0o600)
    link.symlink_to(good)
    assert cli("export", "--output", good, f"--endpoint=127.0.0.1:{closed_port}").returncode == 1
    export = [BIN_DIR / "gluepot", "export", "--output", good, "--endpoint", server.endpoint, "--account", account]
    assert "File too large" in run("sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *export).stderr
    assert good.read_text() == "good"
    succeeded(cli("export", "--output", link))
    assert good.read_text() == succeeded(cli("export"))
    assert good.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [good, link]


def test_staged_records_are_their_callers_and_end_with_the_import(python_package):
    with Gluepot() as pot:
        ours, theirs = pot.catalog(), pot.catalog(region="eu-west-1")
        for ending in ("AbandonImport", "FinishImport"):
            staged = ours.call("StageImport", Records=[{"Place": "here", "Json": lines(table())}])["ImportId"]
            assert ours.client().get_databases()["DatabaseList"] == []
            assert not ours.call("CheckCatalogs").get("Problems")
            with pytest.raises(GluepotError, match="not found"):
                theirs.call(ending, ImportId=staged)
            ours.call(ending, ImportId=staged)
            with pytest.raises(GluepotError, match="not found"):
                ours.call("FinishImport", ImportId=staged)
        assert not ours.call("CheckCatalogs").get("Problems")


def test_a_second_start_keeps_what_exists(start_server, tmp_path):
    (tmp_path / "a").write_text(lines(partition("1"), partition("2")))
    (tmp_path / "b").write_text(lines(table("k:int")))
    flags = ["--data-dir", tmp_path / "data", "--import", tmp_path / "a", "--import", tmp_path / "b"]
    server = start_server(*flags)
    server.client().delete_partition(**TABLE, PartitionValues=["1"])
    add_partitions(server.client(), [["3"]])
    server.kill()
    (tmp_path / "b").write_text(lines(table("k:int"), table(Name="u")))
    server = start_server(*flags)
    assert listed(server.client()) == [["2"], ["3"]]
    assert len(server.client().get_tables(DatabaseName="db")["TableList"]) == 2
    assert "added 1 object(s), and passed over 3" in server.log()
    succeeded(server.cli("check"))


def test_the_server_does_not_start_on_a_bad_file(start_server, tmp_path):
    (tmp_path / "a").write_text(lines(table("k:int"), partition("1", "2")))
    with pytest.raises(ServerDidNotStart, match="a:2: The number of partition keys") as caught:
        start_server(env={"GLUEPOT_IMPORT": tmp_path / "a"})
    assert caught.value.returncode == 1


def test_the_python_package_exports_and_imports(python_package, tmp_path):
    path = tmp_path / "my catalog.jsonl"
    with Gluepot(sample=True) as pot:
        pot.catalog().export(path)
    with Gluepot(imports=[path]) as pot:
        pot.catalog().export(tmp_path / "again")
        assert (tmp_path / "again").read_text() == path.read_text()
        assert path.read_text().count('{"Partition":') == 1488
        with pytest.raises(GluepotError, match="already has the database analytics"):
            pot.catalog().import_files(path)
        pot.catalog().import_files(path, replace=True)
