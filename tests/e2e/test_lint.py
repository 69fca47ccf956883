"""gluepot lint."""

import pytest

from lakes import json_of, projection
from repairs import create_table, register

ENUM = projection(k={"type": "enum", "values": "a,b,c"})
INDEX = [{"IndexName": "i", "Keys": ["k"]}]


def findings(cli):
    """Examples, by rule."""
    report = json_of(cli, "lint", "lake.t", returncode=cli("lint", "lake.t").returncode)
    assert all(finding["Problem"] and finding["Cure"] for finding in report["Findings"])
    return {finding["Rule"]: finding["Examples"] for finding in report["Findings"]}


def fill(bucket, *values):
    for value in values:
        (bucket / f"k={value}").mkdir()
        (bucket / f"k={value}/f").write_text("rows")


@pytest.mark.parametrize(
    ("key_type", "values", "expected"),
    [
        ("string", ["09", "10", "other"], {}),
        ("string", ["9", "10"], {"unpadded-numbers": ["9", "10"]}),
        ("int", ["9", "10"], {}),
        ("string", ["2026-07-01", "2026-07-10", "2026-07-10T09"], {}),
        ("string", ["2026-7-1", "2026-07-10"], {"mixed-dates": ["2026-7-1", "2026-07-10"]}),
        ("string", ["20260701", "2026-07-10"], {"mixed-dates": ["2026-07-10", "20260701"]}),
        ("int", ["1", "__HIVE_DEFAULT_PARTITION__"], {"mistyped-values": ["__HIVE_DEFAULT_PARTITION__"]}),
        ("date", ["2026-02-30"], {"mistyped-values": ["2026-02-30"]}),
    ],
)
def test_values(glue, cli, key_type, values, expected):
    create_table(glue, "s3://b/t", key_type=key_type)
    for value in values:
        register(glue, value, f"s3://b/t/k={value}")
    assert findings(cli) == expected
    assert cli("lint", "lake.t").returncode == (1 if expected else 0)


def test_locations(glue, cli):
    create_table(glue, "s3://b/k=root/")
    sound = {"a:b": "s3://b/k=root/k=a%3Ab", "c/d": "s3://b/k=root/k=c/d/", "e": "s3://b/k=root/2026/e/"}
    for value, location in sound.items():
        register(glue, value, location)
    assert findings(cli) == {}
    for value, location in {"f": "s3://b/t/k=g/", "g": "s3a://b/t/k=g", "h": "s3://b/k=root", "i": ""}.items():
        register(glue, value, location)
    assert findings(cli) == {
        "wrong-location": ["[f] s3://b/t/k=g/", "[h] s3://b/k=root", "[i] has no location"],
        "shared-location": ["[g] s3a://b/t/k=g"],
    }


@pytest.mark.parametrize(
    ("table", "rules"),
    [
        ({"indexes": INDEX}, ["index-not-enabled"]),
        ({"indexes": INDEX, "Parameters": {"partition_filtering.enabled": "TRUE"}}, []),
        ({"keys": ["id"]}, ["key-repeats-column"]),
        (
            {"Parameters": ENUM | {"storage.location.template": "s3://b"}},
            ["template-lacks-key", "template-lacks-slash"],
        ),
        ({"Parameters": projection(k={"type": "date"})}, ["invalid-projection"]),
        ({"Parameters": ENUM | {"table_type": "ICEBERG"}}, ["iceberg-hive-keys", "iceberg-projection"]),
        ({"keys": [], "Parameters": {"table_type": "ICEBERG"}}, []),
    ],
)
def test_the_definition(glue, cli, table, rules):
    create_table(glue, "s3://b/t", **table)
    assert list(findings(cli)) == rules


def test_a_projection_with_over_half_of_its_locations_empty(glue, cli, bucket):
    create_table(glue, f"s3://{bucket.name}", Parameters=ENUM)
    fill(bucket, "a")
    assert findings(cli) == {"projection-mostly-empty": [f"s3://{bucket.name}/k={value}/" for value in "bc"]}
    fill(bucket, "b")
    assert findings(cli) == {}


def test_a_vast_projection_is_sampled(glue, cli, bucket):
    create_table(glue, f"s3://{bucket.name}", Parameters=projection(k={"type": "integer", "range": f"0,{10**15}"}))
    assert list(findings(cli)) == ["unpadded-numbers", "projection-mostly-empty"]
    assert "2000 of a sample of 2000 projected locations" in cli("lint", "lake.t").stdout


def test_a_projection_that_hides_registered_partitions(glue, cli, bucket):
    root = f"s3://{bucket.name}"
    create_table(glue, root, Parameters=ENUM)
    fill(bucket, "a", "b")
    for value, location in {"a": f"{root}/k=a", "b": f"{root}/old/", "z": f"{root}/k=z"}.items():
        register(glue, value, location)
    assert findings(cli) == {
        "projection-hides-partitions": [
            f"[b] is at {root}/old/, but projected to {root}/k=b/",
            "[z] is outside the projection",
        ]
    }


def test_locations_that_cannot_be_checked_are_no_pass(start_server):
    server = start_server()
    create_table(server.client(), "s3://b/t", Parameters=ENUM)
    done = server.cli("lint", "lake.t")
    assert done.returncode == 1
    assert "were not checked" in done.stderr
    assert "--s3-dir" in done.stderr


def test_the_sample_table_has_no_findings(start_server):
    assert start_server("--sample").cli("lint", "analytics.orders").stdout == "Findings: 0.\n"
