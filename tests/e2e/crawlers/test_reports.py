"""What a crawl keeps of its tables and findings, and `gluepot crawl`, which shows it."""

import json
import os
import shutil
import signal
import subprocess
import textwrap

import pytest

from checks import run_pytest, unpack
from gluepot import Catalog, GluepotError
from lakes import crawl, create_crawler, json_of, last_crawl, write
from programs import BIN_DIR, TIMEOUT_SECONDS

CSV = "id,name\n1,x\n"
PICTURE = b"\x89PNG\0\0"

pytestmark = pytest.mark.usefixtures("python_package")


def report_of(catalog, **more):
    return catalog.call("GetCrawlReport", CrawlerName="c", **more)


def changes(result):
    return {
        table.name: (
            table.change,
            table.partitions_added,
            table.partitions_updated,
            table.partitions_deprecated,
            table.partitions_deleted,
        )
        for table in result.tables
    }


@pytest.fixture
def start_command(server, account):
    """start_command(*args) returns the running `gluepot`."""
    started = []

    def start(*args):
        command = [BIN_DIR / "gluepot", "--endpoint", server.endpoint, "--account", account, *args]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_each_finding_has_a_kind_and_a_location(glue, catalog, bucket, root):
    files = {
        "t/a/k=1/f": CSV,
        "t/a/k=1/photo": PICTURE,
        "t/a/k=2/f": "name,id\nx,1\n",
        "t/a/k=2/_old": CSV,
        "t/b/f": 'id,name\n1,"x,y"\n',
        "t/c.json": '{"a": 1}',
    }
    for path, content in files.items():
        write(bucket / path, content)
    create_crawler(glue, f"{root}t", f"{root}empty")
    result = catalog.crawl("c")
    assert {(each.kind, each.location.removeprefix(root)) for each in result.findings} == {
        ("unknown-file", "t/a/k=1/photo"),
        ("stray-files", "t/a/k=1/"),
        ("hidden-files", "t/a/k=2/_old"),
        ("moved-column", "t/a/"),
        ("quoted-fields", "t/b/"),
        ("file-as-table", "t/c.json"),
        ("split", "t/"),
        ("no-data", "empty/"),
    }
    assert all(each.location in each.message for each in result.findings)
    assert (result.files_seen, result.findings_left_out) == (5, 0)


@pytest.mark.parametrize("behavior", ["DEPRECATE_IN_DATABASE", "DELETE_FROM_DATABASE"])
def test_the_tables_that_changed_are_listed(glue, catalog, bucket, root, behavior):
    for path in ["t/k=1/f", "t/k=2/f", "t/k=3/f", "u/f", "v/f"]:
        write(bucket / path, CSV)
    create_crawler(glue, *(root + name for name in "tuv"), SchemaChangePolicy={"DeleteBehavior": behavior})
    created = ("CREATED", 0, 0, 0, 0)
    assert changes(catalog.crawl("c")) == {"t": ("CREATED", 3, 0, 0, 0), "u": created, "v": created}
    (bucket / "t/k=1").rename(bucket / "t/k=4")
    assert changes(catalog.crawl("c")) == {
        "t": ("PARTITIONS_ONLY", 1, 0, *((0, 1) if "DELETE" in behavior else (1, 0)))
    }
    write(bucket / "t/k=2/f", "id,name,more\n1,x,y\n")
    (bucket / "u/f").rename(bucket / "u/_SUCCESS")
    retired = "DELETED" if "DELETE" in behavior else "DEPRECATED"
    assert changes(catalog.crawl("c")) == {"t": ("UPDATED", 0, 1, 0, 0), "u": (retired, 0, 0, 0, 0)}
    assert catalog.crawl("c").tables == []


def test_a_flood_of_one_kind_is_counted_and_hides_no_other(glue, cli, catalog, bucket, root):
    for number in range(130):
        write(bucket / f"t/{number}", PICTURE)
    create_crawler(glue, f"{root}t", f"{root}empty")
    result = catalog.crawl("c")
    assert [each.kind for each in result.findings] == ["unknown-file"] * 100 + ["no-data"]
    assert result.findings_left_out == 30
    assert "crawler c: 30 more finding(s) are left out." in catalog.warnings()
    output = cli("crawl", "c", "--last").stdout
    assert "and 30 more finding(s)" in output
    assert "Findings: 131." in output


def test_tables_past_the_bound_are_counted(glue, catalog, bucket, root):
    for number in range(1003):
        write(bucket / f"t/{number}", json.dumps({f"column_{number}": 1}))
    create_crawler(glue, f"{root}t")
    result = catalog.crawl("c")
    assert (len(result.tables), result.tables_left_out) == (1000, 3)


def test_a_remark_on_files_comes_once_for_their_table(glue, catalog, bucket, root):
    for path in ["t/k=1/f", "t/k=1/g", "t/k=2/f", "u/f"]:
        write(bucket / path, "name,city\nx,y\n")
    create_crawler(glue, f"{root}t", f"{root}u")
    found = [(each.kind, each.location) for each in catalog.crawl("c").findings]
    assert found == [("file-remark", f"{root}t/k=1/f"), ("file-remark", f"{root}u/f")]


@pytest.mark.parametrize("cell", ['"x\ny"', '"a ""b""\r\nc"', '"a \\"b\\"\nc"'])
def test_open_csv_is_not_recommended_for_line_breaks(glue, catalog, bucket, root, cell):
    write(bucket / "t/k=1/f", 'id,name\n1,"x,y"\n')
    create_crawler(glue, f"{root}t")
    [finding] = catalog.crawl("c").findings
    assert (finding.kind, "OpenCSVSerDe" in finding.message) == ("quoted-fields", True)
    write(bucket / "t/k=2/f", f"id,name\n1,{cell}\n2,z\n")
    findings = catalog.crawl("c").findings
    assert "line-breaks" in [each.kind for each in findings]
    assert not any("OpenCSVSerDe" in each.message for each in findings)


def test_reports_outlast_a_restart_and_are_part_of_a_snapshot(start_server, tmp_path):
    write(tmp_path / "s3/b/t/photo", PICTURE)
    flags = ["--s3-dir", tmp_path / "s3", "--data-dir", tmp_path / "data"]
    server = start_server(*flags)
    create_crawler(server.client(), "s3://b/t")
    report = json_of(server.cli, "crawl", "c")
    assert [each["Kind"] for each in report["Findings"]] == ["unknown-file"]
    server.kill()
    server = start_server(*flags)
    assert json_of(server.cli, "crawl", "c", "--last") == report
    catalog = Catalog(server.url, server.endpoint)
    catalog.save_snapshot("s")
    server.client().delete_crawler(Name="c")
    catalog.restore_snapshot("s")
    assert report_of(catalog) == report
    assert server.cli("check").returncode == 0


def test_the_last_ten_reports_are_kept(glue, catalog, bucket, root):
    write(bucket / "t/f", "name,city\nx,y\n")
    create_crawler(glue, f"{root}t")
    with pytest.raises(GluepotError, match="The crawler c has no crawl yet"):
        report_of(catalog)
    ids = [catalog.crawl("c").reply["CrawlId"] for _ in range(11)]
    reports = [report_of(catalog, CrawlId=each) for each in ids]
    assert [("Unrecorded" in each, len(each["Findings"])) for each in reports] == [(True, 0)] + [(False, 1)] * 10
    glue.delete_crawler(Name="c")
    create_crawler(glue, f"{root}t")
    with pytest.raises(GluepotError, match="has no crawl with the id"):
        report_of(catalog, CrawlId=ids[-1])


def test_the_command_prints_tables_and_findings(glue, cli, bucket, root):
    write(bucket / "t/k=1/f", CSV)
    create_crawler(glue, f"{root}t", f"{root}u")
    done = cli("crawl", "c")
    assert (done.returncode, done.stderr) == (0, "")
    _, table, finding, summary = done.stdout.splitlines()
    assert table.split() == ["lake.t", "created", "1", "added", f"{root}t/"]
    assert finding == f"no-data: The crawl found no data file under {root}u/."
    assert summary.endswith("is COMPLETED. Files: 1. Tables changed: 1. Unchanged: 0. Findings: 1.")
    assert cli("crawl", "c", "--last").stdout == done.stdout
    assert len(glue.list_crawls(CrawlerName="c")["Crawls"]) == 1


def test_a_failed_crawl_fails_the_command_and_keeps_its_findings(glue, cli, catalog, root):
    create_crawler(glue, f"{root}t", "s3://absent/t", name="orders")
    report = json_of(cli, "crawl", "orders", returncode=1)
    assert (report["State"], [each["Kind"] for each in report["Findings"]]) == ("FAILED", ["no-data"])
    assert "there is no bucket absent" in cli("crawl", "orders", "--last").stderr
    assert "The crawl failed. Cannot read 's3://absent/t/'" in catalog.warnings()[-1]
    with pytest.raises(GluepotError, match="there is no bucket absent"):
        catalog.crawl("orders")
    assert "Did you mean orders?" in cli("crawl", "order").stderr


def test_a_mistyped_path_succeeds_as_on_glue_and_fails_the_command(glue, cli, catalog, bucket, root):
    write(bucket / "orders/f", CSV)
    create_crawler(glue, f"{root}order")
    assert json_of(cli, "crawl", "c", returncode=1)["State"] == "COMPLETED"
    with pytest.raises(GluepotError, match=f"no data file under {root}order/"):
        catalog.crawl("c")
    assert last_crawl(glue)["Status"] == "SUCCEEDED"


def test_control_characters_in_names_reach_no_terminal(glue, cli, bucket, root):
    for number, name in enumerate(["a\x1b[31m", "b\x9b1m", "c\r", "d\nsplit: forged"]):
        write(bucket / "t" / name / "f", json.dumps({f"column_{number}": 1}))
    create_crawler(glue, f"{root}t")
    lines = cli("crawl", "c").stdout.split("\n")
    assert (len(lines), all(map(str.isprintable, lines))) == (8, True)


@pytest.mark.parametrize("restored", [False, True])
def test_crawlers_that_ran_before_reports_were_kept_go_on(start_server, tmp_path, restored):
    """In the archive's data folder, and in its snapshot s, the crawler c has crawled t/k=1 once."""
    unpack("crawls-without-reports.tar.gz", tmp_path)
    write(tmp_path / "s3/b/t/k=1/f", CSV)
    write(tmp_path / "s3/b/t/k=2/f", CSV)
    server = start_server("--s3-dir", tmp_path / "s3", "--data-dir", tmp_path / "data")
    catalog = Catalog(server.url, server.endpoint)
    if restored:
        catalog.reset()
        catalog.restore_snapshot("s")
    old = json_of(server.cli, "crawl", "c", "--last", returncode=1)
    assert (old["State"], old["Unrecorded"], last_crawl(server.client())["Status"]) == ("COMPLETED", True, "SUCCEEDED")
    assert changes(catalog.crawl("c")) == {"t": ("UPDATED", 1, 0, 0, 0)}
    assert len(server.client().list_crawls(CrawlerName="c")["Crawls"]) == 2
    assert server.cli("check").returncode == 0


def test_a_running_crawl_is_waited_for_and_does_not_count(glue, catalog, bucket, root, start_command):
    write(bucket / "t/f", CSV)
    create_crawler(glue, f"{root}t")
    catalog.add_fault("HOLD_CRAWL", count=1)
    glue.start_crawler(Name="c")
    command = start_command("--format=json", "crawl", "c")
    assert "A crawl is running already" in command.stderr.readline()
    assert report_of(catalog)["State"] == "RUNNING"
    catalog.clear_faults()
    report = json.loads(command.communicate(timeout=TIMEOUT_SECONDS)[0])
    newest, _ = glue.list_crawls(CrawlerName="c")["Crawls"]
    assert (command.returncode, report["CrawlId"]) == (0, newest["CrawlId"])


def test_a_stopped_crawl_fails_the_command(glue, cli, catalog, root):
    create_crawler(glue, f"{root}t")
    catalog.add_fault("HOLD_CRAWL")
    glue.start_crawler(Name="c")
    glue.stop_crawler(Name="c")
    assert json_of(cli, "crawl", "c", "--last", returncode=1)["State"] == "STOPPED"


def test_ctrl_c_leaves_the_crawl_running(glue, catalog, root, server, account):
    create_crawler(glue, f"{root}t")
    catalog.add_fault("HOLD_CRAWL")
    screen, terminal = os.openpty()
    command = [BIN_DIR / "gluepot", "--endpoint", server.endpoint, "--account", account, "crawl", "c"]
    with subprocess.Popen(command, stderr=terminal) as process, open(screen, "rb", buffering=0) as shown:
        os.close(terminal)
        text = shown.read(1000)
        process.send_signal(signal.SIGINT)
        while b"The crawl goes on" not in text:
            text += shown.read(1000)
        assert (process.wait(TIMEOUT_SECONDS), b"0 files seen" in text) == (-signal.SIGINT, True)
    catalog.clear_faults()
    assert last_crawl(glue)["Status"] == "SUCCEEDED"


def test_warnings_have_the_findings_of_each_crawl_since_the_log_was_cleared(glue, catalog, bucket, root):
    create_crawler(glue, f"{root}t")
    glue.start_crawler(Name="c")
    last_crawl(glue)
    write(bucket / "t/f", CSV)
    crawl(glue)
    calls = catalog.calls()
    assert catalog.warnings() == [f"crawler c: no-data: The crawl found no data file under {root}t/."]
    assert catalog.calls() == calls
    shutil.rmtree(bucket / "t")
    crawl(glue)
    catalog.clear_calls()
    write(bucket / "t/f", CSV)
    crawl(glue)
    assert catalog.warnings() == []


def test_a_failed_tests_output_has_the_findings(tmp_path, bucket, root):
    tests = f"""
        def test_it(glue, glue_catalog):
            targets = dict(S3Targets=[dict(Path="{root}t")])
            glue.create_crawler(Name="c", Role="r", DatabaseName="lake", Targets=targets)
            assert len(glue_catalog.crawl("c").tables) == 1
    """
    output = run_pytest(tmp_path, textwrap.dedent(tests), f"--gluepot-s3-dir={bucket.parent}", returncode=1)
    assert "crawler c: no-data: " in output.partition("gluepot warnings")[2]
