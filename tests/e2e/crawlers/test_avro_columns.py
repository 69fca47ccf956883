"""The columns that an Avro schema gives, in a crawl and through a SchemaReference."""

import json
import random

import avro.schema
import pytest

from checks import refused
from lakes import avro_bytes, crawl, create_crawler, types, write
from registries import SCHEMA, create_schema

PRIMITIVES = {"boolean": "boolean", "int": "int", "long": "bigint", "float": "float", "double": "double"}
PRIMITIVES |= {"bytes": "binary", "string": "string", "fixed": "binary", "enum": "string"}
LOGICAL = {("int", "date"): "date", ("long", "timestamp-millis"): "timestamp"}
LOGICAL |= {("long", "timestamp-micros"): "timestamp"}
OTHER_LOGICAL = ["time-millis", "time-micros", "timestamp-nanos", "local-timestamp-micros", "uuid", "duration"]


def record(name, /, **fields):
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in fields.items()]}


def file_of(schema):
    """A data file without rows, whose header has the schema as it is. Writers would tidy or refuse it."""

    def sized(data):
        number, length = len(data) * 2, b""
        while number >= 128:
            number, length = number >> 7, length + bytes([number & 127 | 128])
        return length + bytes([number]) + data

    text = schema if isinstance(schema, str) else json.dumps(schema)
    return b"Obj\x01\x02" + sized(b"avro.schema") + sized(text.encode()) + b"\0" + b"m" * 16


def referred(glue):
    """The columns of a new table that refers to the schema r/s."""
    glue.create_database(DatabaseInput={"Name": "db"})
    glue.create_table(DatabaseName="db", TableInput={"Name": "t", "StorageDescriptor": {"SchemaReference": SCHEMA}})
    return types(glue.get_table(DatabaseName="db", Name="t")["Table"])


class Maker:
    """Makes schemas from so few names that most stand in several namespaces."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.free = [(space, name) for space in ("", "a", "b", "a.b") for name in ("Id", "Item", "Tag", "Kind")]
        self.random.shuffle(self.free)
        self.defined = []

    def spellings(self, space, name, around):
        full = [{"name": f"{space}.{name}"}, {"name": f"{space}.{name}", "namespace": "ignored"}] if space else []
        return [{"name": name, "namespace": space}, *full] + [{"name": name}] * 3 * (space == around)

    def usable(self, names, around):
        """Avro's package cannot get from a namespace back to none: it takes "" for the one around."""
        return [(space, name) for space, name in names if space or not around]

    def named(self, kind, around, depth):
        space, name = self.usable(self.free, around)[0]
        self.free.remove((space, name))
        schema = {"type": kind} | self.random.choice(self.spellings(space, name, around))
        if self.random.random() < 0.4:
            schema["aliases"] = [self.random.choice(["Id", "Tag", "a.Item", "b.Kind"])]
        if kind == "record":
            names = self.random.sample(["id", "costCentre", "URL", "x", "_y", "z9"], self.random.randint(1, 6))
            schema["fields"] = [{"name": each, "type": self.type(space, depth - 1), "aliases": ["x"]} for each in names]
        elif kind == "enum":
            schema["symbols"] = ["A"]
        else:
            schema |= {"size": 16} | self.logical()
        self.defined.append((space, name))
        return schema

    def logical(self):
        precision = self.random.randint(1, 38)
        decimal = {"logicalType": "decimal", "precision": precision}
        other = {"logicalType": self.random.choice([name for _, name in LOGICAL] * 2 + OTHER_LOGICAL)}
        return self.random.choice([{}, decimal, decimal | {"scale": self.random.randint(0, precision)}, other, other])

    def type(self, around, depth, kind=None):
        kinds = ["primitive", "known", "known"] + ["record", "record", "enum", "fixed", "array", "map", "union"] * (
            depth > 0
        )
        kind = kind or self.random.choice(kinds)
        if kind == "known" and (known := self.usable(self.defined, around)):
            space, name = self.random.choice(known)
            return name if space == around and (not space or self.random.random() < 0.7) else f"{space}.{name}"
        if kind in ("record", "enum", "fixed") and self.usable(self.free, around):
            return self.named(kind, around, depth)
        if kind in ("array", "map"):
            return {"type": kind, "items" if kind == "array" else "values": self.type(around, depth - 1)}
        if kind == "union":
            kinds = self.random.sample(["null", "array", "map", self.random.choice(["known", "record"])], 2)
            return [each if each == "null" else self.type(around, depth - 1, each) for each in kinds]
        primitive = self.random.choice(["boolean", "int", "int", "long", "long", "float", "double", "bytes", "string"])
        return self.random.choice([primitive, {"type": primitive} | self.logical()])


def column_type(schema):
    """Of a schema whose names Avro's own package has resolved."""
    if schema.type == "record":
        return f"struct<{','.join(f'{field.name}:{column_type(field.type)}' for field in schema.fields)}>"
    if schema.type == "array":
        return f"array<{column_type(schema.items)}>"
    if schema.type == "map":
        return f"map<string,{column_type(schema.values)}>"
    if schema.type == "union":
        branches = [column_type(branch) for branch in schema.schemas if branch.type != "null"]
        return branches[0] if len(branches) == 1 else f"uniontype<{','.join(branches)}>"
    if isinstance(schema, avro.schema.DecimalLogicalSchema):
        return f"decimal({schema.precision},{schema.scale})"
    return LOGICAL.get((schema.type, getattr(schema, "logical_type", None)), PRIMITIVES[schema.type])


@pytest.mark.filterwarnings("ignore::avro.errors.IgnoredLogicalType")
def test_random_schemas_give_the_columns_that_avro_resolves(glue, bucket, root):
    schemas = {f"t{seed}": Maker(seed).named("record", "", 4) for seed in range(100)}
    for name, schema in schemas.items():
        write(bucket / name / "f", file_of(schema))
    create_crawler(glue, *(root + name for name in schemas))
    crawled = crawl(glue)
    for name, schema in schemas.items():
        text = json.dumps(schema)
        expected = [(field.name.lower(), column_type(field.type)) for field in avro.schema.parse(text).fields]
        assert list(types(crawled[name]).items()) == expected, text
        version = glue.create_schema(SchemaName=name, DataFormat="AVRO", SchemaDefinition=text)["SchemaVersionId"]
        descriptor = {"SchemaReference": {"SchemaVersionId": version}}
        glue.update_table(DatabaseName="lake", TableInput={"Name": name, "StorageDescriptor": descriptor})
        assert list(types(glue.get_table(DatabaseName="lake", Name=name)["Table"]).items()) == expected, text


def test_records_of_one_name_keep_their_own_fields(crawled):
    fields = {"a": record("billing.Id", iban="string"), "b": record("shipping.Id", parcel="long")}
    table = crawled(avro_bytes(fields | {"c": "billing.Id", "d": "shipping.Id"}))
    assert list(types(table).values()) == ["struct<iban:string>", "struct<parcel:bigint>"] * 2


def test_an_empty_namespace_is_none(crawled):
    inner = record("a.Inner", x=record("Id", n="int") | {"namespace": ""}, y=record("Id", s="string"))
    table = crawled(file_of(record("Row", inner=inner, plain="Id", spaced="a.Id")))
    assert list(types(table).values())[1:] == ["struct<n:int>", "struct<s:string>"]


def test_a_dot_before_a_name_means_no_namespace(crawled):
    schema = record("a.Row", x=record("Id", n="int") | {"namespace": ""}, y=record("Id", s="string"), z=".Id")
    assert types(crawled(file_of(schema)))["z"] == "struct<n:int>"


def test_what_holds_no_value_gets_a_type_that_engines_know(glue, crawled):
    schema = record("Row", a="null", b=record("Empty"), c={"type": "array", "items": ["null"]})
    create_schema(glue, json.dumps(schema))
    assert types(crawled(file_of(schema))) == {"a": "int", "b": "int", "c": "array<int>"}
    assert referred(glue) == {"a": "string", "b": "string", "c": "array<string>"}


@pytest.mark.parametrize(
    ("field", "expected", "refusal"),
    [
        ({"type": ["string", "null"], "default": None}, "string", "first branch"),
        ({"type": "long", "default": "0"}, "bigint", "Invalid default"),
        ({"type": record("my-record", **{"dc:title": "string"})}, "struct<`dc:title`:string>", "Illegal name"),
        ({"type": {"type": "enum", "name": "E", "symbols": ["1 a"]}}, "string", "Illegal name"),
        ({"type": {"type": "enum", "name": "E", "symbols": ["A", "A"]}}, "string", "Duplicate enum symbol"),
        ({"type": {"type": "enum", "name": "E", "symbols": ["A"], "default": "B"}}, "string", "default of the enum"),
        ({"type": ["null", "int", "null"]}, "int", "Duplicate in union"),
        ({"type": ["null", ["null", "int"]]}, "int", "Nested union"),
        ({"type": {"type": ["null", "int"]}}, "int", "No type"),
        ({"type": record("Row", x="int")}, "struct<x:int>", "redefine"),
    ],
)
def test_a_file_is_crawled_though_the_registry_refuses_its_schema(glue, crawled, field, expected, refusal):
    schema = {"type": "record", "name": "Row", "fields": [{"name": "a"} | field]}
    assert types(crawled(file_of(schema))) == {"a": expected}
    with refused("InvalidInputException") as error:
        create_schema(glue, json.dumps(schema))
    assert refusal in error.message


@pytest.mark.parametrize(("default", "expected"), [('"NaN"', {"a": "double"}), ("NaN", {})])
def test_a_default_of_nan_needs_its_quotes_as_in_java(crawled, remarks, default, expected):
    schema = '{"type": "record", "name": "Row", "fields": [{"name": "a", "type": "double", "default": ?}]}'
    assert types(crawled(file_of(schema.replace("?", default)))) == expected
    assert ("NaN or Infinity unquoted" in remarks()) == (not expected)


def chain(length, *names):
    """Each record holds the one before it, once for each name."""
    links = {f"f{n}": record(f"R{n}", **dict.fromkeys(names, f"R{n - 1}" if n else "int")) for n in range(length)}
    return record("Row", **links)


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (record("a.Row", next=["null", "Row"]), "'a.Row' holds itself"),
        (record("Row", a={"type": "bytes", "logicalType": "decimal", "precision": 77, "scale": 38}), "decimal(77,38)"),
        (record("Row", a={"type": "bytes", "logicalType": "decimal", "precision": 2, "scale": 3}), "decimal(2,3)"),
        (chain(60, "a", "b"), "too long or too deep"),
        (chain(220, "a"), "too long or too deep"),
        ({"type": "array", "items": "int"}, "is not a record"),
    ],
)
def test_both_name_what_no_table_can_hold(glue, crawled, remarks, schema, cause):
    assert types(crawled(file_of(schema))) == {}
    assert cause in remarks()
    create_schema(glue, json.dumps(schema))
    with refused("InvalidInputException") as error:
        referred(glue)
    assert cause in error.message


@pytest.mark.parametrize(
    ("schema", "cause"),
    [(record("a.Row", x=record("b.Id", n="int"), y="Id"), 'Undefined name: "Id"'), ('{"type":', "is not JSON")],
)
def test_a_schema_that_cannot_be_read_is_named(crawled, remarks, schema, cause):
    assert types(crawled(file_of(schema))) == {}
    assert cause in remarks()
