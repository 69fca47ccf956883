"""Runs the SQL of the lake's reference page, and the examples of docs/readability.md."""

import duckdb

from checks import run_pytest
from lakes import write_parquet
from pages import examples, run_shell

GUIDE = "docs/lake.md"
REFERENCE = "docs/reference/lake.md"


def test_duckdb_reads_the_files_of_the_guides_manifest(start_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server = start_server("--sample-lake", tmp_path / "lake")
    [manifest] = [block for block in examples(GUIDE, "sh") if "gluepot manifest" in block]
    run_shell(manifest, server, tmp_path)
    selected = "lake/example-lake/orders/dt=2026-07-1[01]/region=ap-northeast-2/*/*"
    [(rows,)] = duckdb.sql(f"SELECT count(*) FROM read_parquet('{selected}')").fetchall()
    assert rows >= 48
    assert duckdb.sql(*examples(REFERENCE, "sql")).fetchall() == [(rows,)]


def test_lint_prints_what_the_page_on_readability_shows(start_server, tmp_path):
    (tmp_path / "lake").mkdir()
    server = start_server("--s3-dir", tmp_path / "lake")
    run_shell("".join(examples("docs/readability.md", "sh")), server, tmp_path)
    lint = server.cli("lint", "landing.people")
    assert (lint.returncode, [lint.stdout]) == (1, examples("docs/readability.md", "text"))


def test_duckdb_takes_no_path_of_a_manifest_for_a_glob(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_parquet(tmp_path / "k=a[1]/f", {"id": [1]})
    write_parquet(tmp_path / "k=a1/f", {"id": [1, 2]})
    (tmp_path / "lake-manifest.csv").write_text(f"path,size\n{tmp_path}/k=a[1]/f,1\n")
    assert duckdb.sql(*examples(REFERENCE, "sql")).fetchall() == [(1,)]


def test_the_plugin_takes_a_folder_of_data_files(python_package, tmp_path):
    (tmp_path / "lake/b").mkdir(parents=True)
    (tmp_path / "lake/b/f").write_text("rows")
    tests = """
def test_files(glue, glue_catalog):
    glue.create_database(DatabaseInput={"Name": "d"})
    glue.create_table(DatabaseName="d", TableInput={"Name": "t", "StorageDescriptor": {"Location": "s3://b"}})
    assert len(glue_catalog.call("ListDataFiles", DatabaseName="d", TableName="t")["Files"]) == 1
"""
    assert "1 passed" in run_pytest(tmp_path, tests, f"--gluepot-s3-dir={tmp_path}/lake")
