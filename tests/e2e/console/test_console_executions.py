"""The console's view of Athena's executions."""

import re

from playwright.sync_api import expect

from athena_client import client_of, run


def test_each_execution_has_its_state_rows_bytes_and_explanation(console, server, account, catalog, bucket):
    athena = client_of(server, account)
    output = f"s3://{bucket.name}/results"
    catalog.sql(f"""CREATE DATABASE db;
        CREATE EXTERNAL TABLE db.t (a string) PARTITIONED BY (k int) LOCATION 's3://{bucket.name}/t';
        ALTER TABLE db.t ADD PARTITION (k=1) PARTITION (k=2)""")
    catalog.add_query_result("k = 1", [{"a": "<b>x</b>"}, {"a": "y"}], bytes_scanned=4096)
    catalog.add_query_result("k = 2", error="<b>Out of memory</b>")
    catalog.add_query_result("INSERT", update_count=3)
    console.open("executions")
    assert "empty after a restart" in console.text() and "DDL that is run in Query" in console.text()
    statements = ["SELECT a FROM t WHERE k = 1", "SELECT a FROM t WHERE k = 2", "INSERT INTO t VALUES ('a', 3)"]
    for statement in [*statements, "SHOW TABLES"]:
        run(athena, statement, output, QueryExecutionContext={"Database": "db"})
    rows = ["SUCCEEDEDSHOW TABLES0 bytes", "SUCCEEDEDINSERT.*3 rows", "FAILEDSELECT", "SUCCEEDED.*2 rows4,096 bytes"]
    expect(console.rows()).to_have_text([re.compile(row) for row in rows])

    console.follow(statements[0])
    assert console.page.locator(".result td").all_text_contents() == ["<b>x</b>", "y"]
    expect(console.fact("Selected")).to_have_text("1 of 2 partitions")
    console.follow("Open it in Query.")
    expect(console.fact("Selected")).to_have_text("1 of 2 partitions")
    for statement, said in [
        (statements[1], "<b>Out of memory</b>"),
        (statements[2], "Rows3 rows"),
        ("SHOW TABLES", "ResulttExplanationSHOW TABLES is not a query."),
    ]:
        console.open("executions")
        console.follow(statement)
        assert said in console.text()
        assert console.fact("Output").count() == (statement != statements[1])


def test_an_execution_is_explained_with_its_values_or_says_that_they_are_unknown(
    console, server, account, catalog, bucket
):
    athena = client_of(server, account)
    catalog.sql(f"""CREATE DATABASE db;
        CREATE EXTERNAL TABLE db.t (a string) PARTITIONED BY (k string) LOCATION 's3://{bucket.name}/t';
        ALTER TABLE db.t ADD PARTITION (k='a,?') PARTITION (k='b') PARTITION (k='c')""")
    catalog.add_query_result("", [{"a": "x"}])

    def look_at(statement, **more):
        execution = run(athena, statement, f"s3://{bucket.name}/results", **more)
        assert execution["Status"]["State"] == "SUCCEEDED"
        console.open("executions", execution["QueryExecutionId"])
        return "It had parameters" in console.text(), console.fact("Selected").all_text_contents()

    query = "SELECT a FROM db.t WHERE k IN (?, ?)"
    values = {"ExecutionParameters": ["'b'", "'c'"]}
    assert look_at(query, **values) == (True, [])
    assert look_at("SELECT a AS \"?\" /* ? */ FROM db.t WHERE k = 'a,?' -- ?") == (False, ["1 of 3 partitions"])
    assert look_at(f"PREPARE by_key FROM {query}") == (False, [])
    assert "PREPARE is not a query." in console.text()
    assert look_at("-- Two.\nexecute \"by_key\" using 'a,?', substr('abc', 2, 1)") == (False, ["2 of 3 partitions"])
    assert look_at("EXECUTE by_key", **values) == (True, [])
    athena.delete_prepared_statement(StatementName="by_key", WorkGroup="primary")
    console.page.reload()
    expect(console.page.get_by_role("alert")).to_contain_text("ResourceNotFoundException")
