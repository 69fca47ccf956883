"""Fields' defaults and other numbers: those that are taken come back unchanged, and PyIceberg reads them."""

import datetime
import decimal
import json
import random
import struct
import uuid

import pytest
from pyiceberg.conversions import to_json
from pyiceberg.table.metadata import TableMetadataUtil
from pyiceberg.types import IcebergType
from pyiceberg.utils.datetime import timestamp_to_nanos, timestamptz_to_nanos

from checks import refused
from iceberg_rest import ID, NEW_TABLE, TABLE, TABLES, set_properties

FORMAT_3 = {"format-version": "3"}
# PyIceberg loads no default of these types, though the specification has them. It can judge their text.
NANOSECONDS = {"timestamp_ns": timestamp_to_nanos, "timestamptz_ns": timestamptz_to_nanos}


def schema_with(kind, value, member="write-default"):
    return {"type": "struct", "fields": [ID | {"type": kind, member: value}]}


def replace_schema(schema):
    return [{"action": "add-schema", "schema": schema}, {"action": "set-current-schema", "schema-id": -1}]


def random_real(dice, form):
    """Of any bits that make a finite number."""
    while True:
        [real] = struct.unpack(form, dice.randbytes(struct.calcsize(form)))
        if real - real == 0:
            return real


def sound_defaults(dice):
    """One for each type that has any, in the spelling of PyIceberg's writer."""
    moment = datetime.datetime.min + dice.random() * (datetime.datetime.max - datetime.datetime.min)
    moment = moment.replace(microsecond=dice.choice([0, dice.randrange(10**6)]))
    precision, length = dice.randint(1, 38), dice.randint(1, 9)
    scale = dice.randint(0, precision)
    unscaled = dice.choice([-1, 1]) * dice.randrange(10 ** dice.randint(0, precision))
    values = {
        "boolean": dice.random() < 0.5,
        "int": dice.randrange(-(2**31), 2**31),
        "long": dice.randrange(-(2**63), 2**63),
        "float": random_real(dice, "f"),
        "double": random_real(dice, "d"),
        f"decimal({precision}, {scale})": decimal.Decimal(f"{unscaled}E-{scale}"),
        "date": moment.date(),
        "time": moment.time(),
        "timestamp": moment,
        "timestamptz": moment.replace(tzinfo=datetime.UTC),
        "string": "".join(dice.choices('1.e"\\ÿ😀\n', k=length)),
        "uuid": uuid.UUID(bytes=dice.randbytes(16)),
        f"fixed[{length}]": dice.randbytes(length),
        "binary": dice.randbytes(length - 1),
    }
    defaults = {kind: to_json(IcebergType.handle_primitive_type(kind, None), value) for kind, value in values.items()}
    fine = f"{moment.replace(year=dice.randint(1678, 2261), day=1):%Y-%m-%dT%H:%M:%S}.{dice.randrange(10**9):09}"
    return defaults | {"timestamp_ns": fine, "timestamptz_ns": f"{fine}+00:00"}


def spoil(dice, value, others):
    if not isinstance(value, str) or dice.random() < 0.2:
        return dice.choice([*others, str(value), [], {}, 2**63, 1e39, 0.5])
    start = dice.randint(0, len(value))
    return value[:start] + dice.choice(["", *"0123456789-+:.TZEg "]) + value[start + dice.randint(0, 1) :]


def check_pyiceberg_reads(metadata, kind, value):
    if kind in NANOSECONDS:
        assert -(2**63) <= NANOSECONDS[kind](value) < 2**63
    else:
        TableMetadataUtil.parse_obj(metadata).schema().model_dump_json()


@pytest.mark.parametrize("seed", range(5))
def test_sound_defaults_are_kept_and_pyiceberg_reads_all_that_are_taken(rest, location, seed):
    dice = random.Random(seed)
    statuses = []

    def create(kind, value):
        member = dice.choice(["initial-default", "write-default"])
        body = {"name": f"t{len(statuses)}", "location": location, "properties": FORMAT_3}
        status, reply = rest.send("POST", TABLES, body | {"schema": schema_with(kind, value, member)})
        statuses.append(status)
        if status == 200:
            assert repr(reply["metadata"]["schemas"][0]["fields"][0][member]) == repr(value)
            check_pyiceberg_reads(reply["metadata"], kind, value)
        else:
            assert f"The {member} of id is no value of its type" in reply["error"]["message"]
        return status

    for _ in range(4):
        defaults = sound_defaults(dice)
        for kind, value in defaults.items():
            assert create(kind, value) == 200, (kind, value)
            for _ in range(4):
                create(kind, spoil(dice, value, defaults.values()))
    assert statuses.count(400) > len(statuses) / 3


LIST = {"type": "list", "element-id": 2, "element": "int", "element-required": True}
MAP = {"type": "map", "key-id": 2, "key": "int", "value-id": 3, "value": "int", "value-required": True}


@pytest.mark.parametrize(("outer", "slot"), [(LIST, "element"), (MAP, "key"), (MAP, "value")])
def test_a_nested_fields_default_is_checked(rest, location, outer, slot):
    inner = {"type": "struct", "fields": [ID | {"id": 9, "name": "day", "type": "date", "write-default": "2026-13-45"}]}
    body = NEW_TABLE | {"location": location, "schema": schema_with(outer | {slot: inner}, None)}
    assert f"write-default of id.{slot}.day is no value" in rest.refusal("POST", TABLES, body)[2]


def test_a_stored_bad_default_can_be_replaced(rest, create, metadata_file):
    create(schema=schema_with("date", "2026-12-01"))
    metadata_file().write_text(metadata_file().read_text().replace("2026-12-01", "2026-13-45"))
    assert rest.commit(*replace_schema(schema_with("date", "2026-12-02")))["current-schema-id"] == 1


def test_every_number_keeps_its_text(rest, create, metadata_file):
    dice = random.Random(0)
    numbers = ["6.626e-34", "-0.0", "1.50", "1E400", "0." + "123456789" * 5, str(2**64 - 1), str(-(10**30) - 1)]
    numbers += [repr(random_real(dice, "d")) for _ in range(500)]
    member = f'"unknown":[{",".join(numbers)}]'
    create()
    body = json.dumps({"updates": replace_schema({"fields": [ID | {"id": 2}], "unknown": 0})})
    rest("POST", TABLE, body.replace('"unknown": 0', member).encode())
    rest.commit(set_properties(a="1"))
    assert member in metadata_file().read_text()


def test_a_schema_is_reused_however_its_numbers_are_spelled(rest, create):
    create(schema=schema_with("double", 1e-05))
    body = json.dumps({"updates": replace_schema(schema_with("double", 1e-05))})
    for spelling, schema_id in {"1.0E-5": 0, "1.1E-5": 1}.items():
        reply = rest("POST", TABLE, body.replace("1e-05", spelling).encode())
        assert reply["metadata"]["current-schema-id"] == schema_id


@pytest.mark.usefixtures("rest")
def test_defaults_through_glues_own_api(glue, location, stored):
    def create(kind, values):
        fields = [
            {"Id": number, "Name": f"c{number}", "Type": kind, "Required": False, "WriteDefault": value}
            for number, value in enumerate(values)
        ]
        table = {"Location": location, "Schema": {"Fields": fields}}
        given = {"IcebergInput": {"MetadataOperation": "CREATE", "CreateIcebergTableInput": table}}
        glue.create_table(DatabaseName="db", Name="t", OpenTableFormatInput=given)

    with refused("InvalidInputException") as refusal:
        create("date", ["2026-13-45"])
    assert "no value of its type" in refusal.message
    dice = random.Random(0)
    reals = [6.626e-34, -0.0, 1.0, *(random_real(dice, "d") for _ in range(300))]
    create("double", reals)
    assert repr([field["write-default"] for field in stored()["schemas"][0]["fields"]]) == repr(reals)
    table = glue.get_table(DatabaseName="db", Name="t", AttributesToGet=["LATEST_ICEBERG_METADATA"])["Table"]
    assert repr([field["WriteDefault"] for field in table["IcebergTableMetadata"]["Schemas"][0]["Fields"]]) == repr(
        reals
    )
