"""Data files for the lake's tests. A server started with `--s3-dir root` finds s3://bucket/key at root/bucket/key."""

import io
import itertools
import json

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc

from checks import wait_until

_IO = "org.apache.hadoop.hive.ql.io"
PARQUET_SERDE = f"{_IO}.parquet.serde.ParquetHiveSerDe"
ORC_SERDE = f"{_IO}.orc.OrcSerde"
AVRO_SERDE = "org.apache.hadoop.hive.serde2.avro.AvroSerDe"
_TEXT_CLASSES = ("org.apache.hadoop.mapred.TextInputFormat", f"{_IO}.HiveIgnoreKeyTextOutputFormat")
_BINARY_CLASSES = {
    PARQUET_SERDE: (f"{_IO}.parquet.MapredParquetInputFormat", f"{_IO}.parquet.MapredParquetOutputFormat"),
    ORC_SERDE: (f"{_IO}.orc.OrcInputFormat", f"{_IO}.orc.OrcOutputFormat"),
    AVRO_SERDE: (f"{_IO}.avro.AvroContainerInputFormat", f"{_IO}.avro.AvroContainerOutputFormat"),
}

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


def parquet_bytes(columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def write_sample_layout(folder):
    """A file in each of the sample table's 1,488 folders, with rows that no other has."""
    for number, (dt, region, hour) in enumerate(SAMPLE_VALUES):
        rows = {"order_id": [2 * number, 2 * number + 1], "status": ["paid", "open"]}
        write_parquet(folder / f"dt={dt}/region={region}/hour={hour}/part-0.parquet", rows)


SAMPLE_PROJECTION = {
    "projection.enabled": "true",
    "projection.dt.type": "date",
    "projection.dt.format": "yyyy-MM-dd",
    "projection.dt.range": "2026-07-01,2026-07-31",
    "projection.region.type": "enum",
    "projection.region.values": "ap-northeast-2,us-east-1",
    "projection.hour.type": "integer",
    "projection.hour.range": "0,23",
    "projection.hour.digits": "2",
}


def columns(**types):
    return [{"Name": name, "Type": type_} for name, type_ in types.items()]


def formats_of(serde, settings=None):
    """The part of a storage descriptor that says how files are read, with the classes that go with that SerDe."""
    input_format, output_format = _BINARY_CLASSES.get(serde, _TEXT_CLASSES)
    serde_info = {"SerializationLibrary": serde, "Parameters": settings or {}}
    return {"InputFormat": input_format, "OutputFormat": output_format, "SerdeInfo": serde_info}


def projection(**keys):
    """The table properties that give each key the projection properties in its dict."""
    properties = {f"projection.{key}.{name}": value for key in keys for name, value in keys[key].items()}
    return {"projection.enabled": "true"} | properties


def json_of(cli, *args, returncode=0):
    done = cli("--format", "json", *args)
    assert done.returncode == returncode, done.stderr
    return json.loads(done.stdout)


def create_crawler(glue, *paths, name="c", **more):
    targets = {"S3Targets": [{"Path": path} for path in paths]}
    glue.create_crawler(**{"Name": name, "Role": "r", "DatabaseName": "lake", "Targets": targets} | more)


def last_crawl(glue, name="c"):
    """Waits for the crawl to end."""
    wait_until(lambda: glue.get_crawler(Name=name)["Crawler"]["State"] == "READY")
    return glue.get_crawler(Name=name)["Crawler"]["LastCrawl"]


def crawl(glue, name="c"):
    """Runs the crawler to a good end, and returns the tables of the database lake by name."""
    glue.start_crawler(Name=name)
    last = last_crawl(glue, name)
    assert last["Status"] == "SUCCEEDED", last
    return {table["Name"]: table for table in glue.get_tables(DatabaseName="lake")["TableList"]}


def findings(cli):
    """The kind and the location of each finding of the last crawl."""
    report = json.loads(cli("--format", "json", "crawl", "c", "--last").stdout)
    return [(each["Kind"], each["Location"]) for each in report["Findings"]]


def failure(glue):
    """Why the crawl fails. It must create nothing."""
    glue.start_crawler(Name="c")
    last = last_crawl(glue)
    assert last["Status"] == "FAILED"
    assert glue.get_databases()["DatabaseList"] == []
    return last["ErrorMessage"]


def types(described):
    return {column["Name"]: column["Type"] for column in described["StorageDescriptor"]["Columns"]}


def keys(table):
    return [key["Name"] for key in table["PartitionKeys"]]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def orc_bytes(columns, **options):
    file = io.BytesIO()
    orc.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def avro_bytes(fields, records=(), **options):
    """`fields` has the Avro type of each name."""
    schema = {"type": "record", "name": "Row", "fields": [{"name": name, "type": fields[name]} for name in fields]}
    file = io.BytesIO()
    fastavro.writer(file, schema, records, **options)
    return file.getvalue()


def file_in_each_format(number=1):
    """One row, whose id is `number` and whose name is x."""
    row = {"id": number, "name": "x"}
    table = {name: [value] for name, value in row.items()}
    return {
        "csv": f"id,name\n{number},x\n".encode(),
        "json": json.dumps(row).encode(),
        "avro": avro_bytes({"id": "long", "name": "string"}, [row]),
        "orc": orc_bytes(table),
        "parquet": parquet_bytes(table),
    }
