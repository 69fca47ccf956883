"""A folder of migrations, in the forms of Athena's guide, replays in order."""

import pytest

from gluepot import GluepotError

MIGRATIONS = [
    """-- The raw events; a comment may hold a semicolon.
    CREATE DATABASE IF NOT EXISTS shop COMMENT 'The shop' WITH DBPROPERTIES ('owner' = 'data');
    CREATE EXTERNAL TABLE IF NOT EXISTS shop.clicks (
      `timestamp` string, who struct<Id: int, tags: map<string, array<string>>>)
    PARTITIONED BY (dt string) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' LOCATION '{at}/clicks/';""",
    """CREATE TABLE shop.orders (id int, total decimal(8,2), ordered_at timestamp, userid string)
    PARTITIONED BY (day(ordered_at), bucket(16, id)) LOCATION '{at}/orders/'
    TBLPROPERTIES ('table_type' = 'ICEBERG', 'format' = 'parquet', 'write_compression' = 'snappy');""",
    """ALTER TABLE shop.clicks ADD IF NOT EXISTS PARTITION (dt = '2026-07-01') PARTITION (dt = '2026-07-02');
    ALTER TABLE shop.clicks ADD COLUMNS (page string);
    ALTER TABLE shop.clicks CHANGE COLUMN page url string COMMENT 'In full' FIRST;
    ALTER TABLE shop.clicks DROP IF EXISTS PARTITION (dt = '2026-07-01'), PARTITION (dt = '2020-01-01');""",
    """ALTER TABLE shop.orders ADD COLUMNS (comment string);
    ALTER TABLE shop.orders CHANGE comment note string AFTER id;
    ALTER TABLE shop.orders CHANGE COLUMN id id bigint;
    ALTER TABLE shop.orders DROP COLUMN userid;
    ALTER TABLE shop.orders SET TBLPROPERTIES ('vacuum_min_snapshots_to_keep' = '5', 'compression_level' = '3');
    ALTER TABLE shop.orders UNSET TBLPROPERTIES ('compression_level');
    ALTER TABLE shop.orders RENAME TO shop.purchases;
    CREATE OR REPLACE VIEW shop.large AS SELECT id, note FROM shop.purchases WHERE total > 100;""",
]


@pytest.fixture
def migrated(sql, bucket):
    for text in MIGRATIONS:
        sql(text.format(at=f"s3://{bucket.name}"))
    return sql


def test_leaves_what_the_last_step_says(migrated):
    assert migrated("SHOW TABLES IN shop") == ["clicks", "large", "purchases"]
    assert migrated("SHOW COLUMNS IN shop.purchases") == ["id", "note", "total", "ordered_at"]
    assert [row.strip() for row in migrated("SHOW COLUMNS IN shop.clicks")] == ["url", "timestamp", "who", "dt"]
    assert migrated("SHOW PARTITIONS shop.clicks") == ["dt=2026-07-02"]


def test_describe_reaches_into_a_column(migrated):
    for path, row in [
        ("who.id", ["id", "int"]),
        ("who.tags.'$key$'", ["$key$", "string"]),
        ("who.tags.'$value$'", ["$value$", "array<string>"]),
        ("who.tags.'$value$'.'$elem$'", ["$elem$", "string"]),
    ]:
        assert migrated(f"DESCRIBE shop.clicks {path}")[0].split()[:2] == row
    with pytest.raises(GluepotError, match="cannot find field absent"):
        migrated("DESCRIBE shop.clicks who.absent")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("ALTER TABLE t PARTITION (k = 1) CHANGE a b int", "Queries of this type are not supported"),
        ("ALTER VIEW v RENAME TO w", "Queries of this type are not supported"),
        ("ALTER VIEW db.v FORCE ADD DIALECT AS SELECT 1", "gluepot does not run"),
        ("CREATE PROTECTED MULTI DIALECT VIEW v SECURITY DEFINER AS SELECT 1", "gluepot does not run"),
    ],
)
def test_a_refusal_says_whose_it_is(sql, statement, message):
    with pytest.raises(GluepotError, match=message):
        sql(statement)


def test_a_folder_runs_in_the_order_of_its_numbers(cli, bucket, tmp_path):
    for name, text in zip(["V1__a", "V1.1__b", "V2__c", "V10__d"], MIGRATIONS, strict=True):
        saved = text.format(at=f"s3://{bucket.name}").replace("\n", "\r\n")
        (tmp_path / f"{name}.sql").write_bytes(saved.encode("utf-8-sig"))
    (tmp_path / "V9__e.sql").write_text("ALTER TABLE shop.orders ADD COLUMNS (ninth int)")
    (tmp_path / "._V1__a.sql").write_bytes(b"\0\5\xff")
    for undo in ["1_a.down.sql", "U1__a.sql"]:
        (tmp_path / undo).write_text("DROP TABLE shop.clicks")
        assert "seems to undo a migration" in cli("sql", tmp_path).stderr
        (tmp_path / undo).unlink()
    done = cli("sql", tmp_path)
    assert done.returncode == 0, done.stderr
    assert cli("sql", "-e", "SHOW COLUMNS IN shop.purchases").stdout.split()[-1] == "ninth"


def test_an_import_has_the_same_order(cli, tmp_path):
    (tmp_path / "V1__a.sql").write_text("CREATE EXTERNAL TABLE db.t (a int) LOCATION 's3://b/t'")
    for name, column in [("V1.1", "b"), ("V2", "c"), ("V10", "d")]:
        (tmp_path / f"{name}__add.sql").write_text(f"ALTER TABLE db.t ADD COLUMNS ({column} int)")
    done = cli("import", tmp_path)
    assert done.returncode == 0, done.stderr
    assert cli("sql", "-e", "SHOW COLUMNS IN db.t").stdout.split() == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("change", "hint"), [("ADD COLUMN n int", "Write ADD COLUMNS"), ("ADD PARTITION FIELD n", "Spark and PyIceberg")]
)
def test_sparks_forms_get_a_hint(cli, change, hint):
    assert hint in cli("sql", "-e", f"ALTER TABLE db.t {change}").stderr
