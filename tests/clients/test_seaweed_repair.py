"""--s3-endpoint and gluepot repair, against a real S3 server."""

import pytest

from gluepot.catalog import Catalog
from lakes import SAMPLE_FILTER, write_parquet
from repairs import ODD_VALUES, TABLE, create_table, register, registered, repair, steps


def test_the_sample_filter_selects_48_of_1488_after_a_repair(s3_server, sample_on_s3):
    glue = s3_server.client()
    create_table(glue, sample_on_s3, ["dt", "region", "hour"])
    replies = list(steps(Catalog(s3_server.url, s3_server.endpoint), MaxResults=700))
    assert [len(reply["Added"]) for reply in replies] == [0, 700, 700, 88]
    assert len(glue.get_partitions(**TABLE, Expression=SAMPLE_FILTER)["Partitions"]) == 48
    again = repair(s3_server.cli, "--drop-missing")
    assert (again["Added"], again["Registered"], again["Missing"], again["Skipped"]) == ([], 1488, [], [])


def test_odd_keys_are_found_and_dropped_once_gone(seaweed, s3_server, tmp_path):
    prefix = "a b+%=&é"
    location = f"s3://odd/{prefix}/"
    for name in ODD_VALUES:
        write_parquet(tmp_path / f"odd/{prefix}/k={name}/part 0.parquet", {"id": [1]})
    write_parquet(tmp_path / "odd/else+where/f", {"id": [1]})
    seaweed.upload(tmp_path / "odd")
    glue = s3_server.client()
    create_table(glue, location)
    replies = steps(Catalog(s3_server.url, s3_server.endpoint), MaxResults=1)
    assert [path for reply in replies for path in reply["Added"]] == sorted(f"k={name}/" for name in ODD_VALUES)

    outside = {"folder": "s3://odd/else+where", "file": "s3://odd/else+where/f", "gone": "s3://odd/else"}
    for value, its_location in outside.items():
        register(glue, value, its_location)
    seaweed.client.delete_object(Bucket="odd", Key=f"{prefix}/k=a+b/part 0.parquet")
    repair(s3_server.cli, "--drop-missing")
    assert registered(glue).keys() == {"folder", "file", *ODD_VALUES.values()} - {"a+b"}


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"AWS_SECRET_ACCESS_KEY": "wrong"}, "SignatureDoesNotMatch"),
        ({"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "AccessDenied"),
    ],
)
def test_signatures_are_checked(seaweed, sample_on_s3, start_server, env, cause):
    server = start_server(*seaweed.flags, env=seaweed.env | env)
    create_table(server.client(), sample_on_s3)
    assert cause in server.cli("repair", "lake.t").stderr


def test_a_missing_bucket_is_not_an_empty_one(s3_server):
    create_table(s3_server.client(), "s3://no-such-bucket/t")
    assert "NoSuchBucket" in s3_server.cli("repair", "lake.t").stderr
