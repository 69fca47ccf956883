"""Data files for the lake's tests. A server started with `--s3-dir root` finds s3://bucket/key at root/bucket/key."""

import itertools

import pyarrow as pa
import pyarrow.parquet as pq

SAMPLE_FILTER = "dt BETWEEN '2026-07-10' AND '2026-07-11' AND region = 'ap-northeast-2'"
SAMPLE_VALUES = list(
    itertools.product(
        [f"2026-07-{day:02}" for day in range(1, 32)],
        ["ap-northeast-2", "us-east-1"],
        [f"{hour:02}" for hour in range(24)],
    )
)


def write_parquet(path, columns):
    """`columns` is a PyArrow table, or a dict of lists or arrays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


def write_sample_layout(folder):
    """A file in each of the sample table's 1,488 folders, with rows that no other has."""
    for number, (dt, region, hour) in enumerate(SAMPLE_VALUES):
        rows = {"order_id": [2 * number, 2 * number + 1], "status": ["paid", "open"]}
        write_parquet(folder / f"dt={dt}/region={region}/hour={hour}/part-0.parquet", rows)
