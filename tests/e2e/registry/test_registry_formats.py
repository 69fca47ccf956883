"""Which definitions are valid, and which may follow one another."""

import itertools
import json

import pytest

from checks import refused
from registries import SCHEMA, create_schema, number, passes, record, register


def fault_in(glue, data_format, definition):
    reply = glue.check_schema_version_validity(DataFormat=data_format, SchemaDefinition=definition)
    assert reply["Valid"] == ("Error" not in reply)
    return reply.get("Error")


def test_recorded_faults(glue):
    proto = 'syntax = "proto3";\nmessage M {\n  int32 a = 1\n  int32 b = 2;\n}'
    assert fault_in(glue, "PROTOBUF", proto) == "Syntax error in :4:4: expected ';'"
    with refused(
        "InvalidInputException",
        "Schema definition of PROTOBUF data format is invalid: Syntax error in :4:4: expected ';'",
    ):
        create_schema(glue, proto, data_format="PROTOBUF")
    assert fault_in(glue, "JSON", '{"type": "object",') == (
        "Unexpected end-of-input within/between Object entries\n at [Source: REDACTED "
        "(`StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION` disabled); line: 1, column: 19]"
    )
    assert fault_in(glue, "JSON", '{"properties": {"id": {"type": "int"}}}') == (
        "[$.properties.id.type: does not have a value in the enumeration [array, boolean, integer, null, number, "
        "object, string], $.properties.id.type: should be valid to any of the schemas array]"
    )


@pytest.mark.parametrize(
    ("data_format", "definition", "cause"),
    [
        ("AVRO", " ", "end-of-input"),
        ("AVRO", '"Order"', 'Undefined name: "Order"'),
        ("AVRO", record("a", "a"), "Duplicate field a"),
        ("AVRO", record("a-b"), "a-b"),
        ("AVRO", record(a="string"), "Invalid default for field a"),
        ("AVRO", '["int", "int"]', "Duplicate in union"),
        ("AVRO", "[" * 100_000, "levels deep"),
        ("JSON", "{} x", "column: 4"),
        ("JSON", '{"required": "id"}', "$.required"),
        ("JSON", '{"items": {"$ref": "#/definitions/é"}}', "#/definitions/é points at nothing"),
        ("PROTOBUF", "message M { optional Other a = 1; }", '"Other" is not defined'),
        ("PROTOBUF", "message M { optional int32 a = 1; optional int32 b = 1; }", "M.b"),
        ("JSON", '{"items": {"$ref": "#nowhere"}}', "#nowhere points at nothing"),
        ("JSON", '{"items": {"$ref": "#/a%20b"}}', "#/a%20b points at nothing"),
        ("PROTOBUF", 'import "google/protobuf/timestamp.proto"; message M { optional strng b = 2; }', '"strng" is not'),
        ("JSON", '{"required": ["a", "a"]}', "$.required: unique items expected"),
        ("JSON", '{"exclusiveMinimum": true}', "minimum beside it expected"),
        ("JSON", '{"$ref": "#/$defs/a", "$defs": {"a": {"anyOf": []}}}', "#/$defs/a.anyOf: at least 1 item"),
        ("PROTOBUF", "message M { message N { optional group G = 1 {} } }", "M.N.g: the Schema Registry does not"),
        ("PROTOBUF", "message M { oneof o { group G = 1 {} } }", "does not support groups"),
        ("PROTOBUF", "message M { extensions 5 to 9; }", "does not support extensions"),
        ("PROTOBUF", 'import "a.proto"; extend A { optional int32 b = 5; }', "does not support extensions"),
        ("PROTOBUF", "message é {}", "Syntax error in :1:"),
        ("PROTOBUF", "message M {" * 15_000, "30 levels"),
        ("PROTOBUF", "message M { reserved " + "1," * 80_000 + "1; }", "1000 reserved"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_cause(glue, data_format, definition, cause):
    assert cause in fault_in(glue, data_format, definition)


def closed(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def tree(leaf):
    return {
        "$ref": "#/definitions/node",
        "definitions": {"node": closed(next={"$ref": "#/definitions/node"}, leaf=leaf)},
    }


TEXT, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
NOT_LEAF = {"not": {"$ref": "#/definitions/leaf"}}


def behind(reference, leaf, name="A", **root):
    return root | {"properties": {"a": {"$ref": reference}}, "definitions": {name: leaf}}


def tagged(keyword, *tags, **notes):
    branches = [{"properties": {"k": {"const": tag}}, "required": ["k"]} | notes for tag in tags]
    return {"type": "object", keyword: branches}


def events(**more):
    """A tagged union of open objects, whose first has the properties in `more`."""
    kinds = {
        "a": {"type": "object", "properties": {"k": {"const": "a"}} | more, "required": ["k"]},
        "b": {"type": "object", "properties": {"k": {"const": "b"}}, "required": ["k"]},
    }
    return {"oneOf": [{"$ref": f"#/$defs/{name}"} for name in kinds], "$defs": kinds}


def ring(leaf, *more):
    """B passes while A is assumed to, and the branches in `more` get p past the failure of A."""
    a, b = ({"$ref": f"#/$defs/{name}"} for name in "AB")
    return closed(p={"anyOf": [closed(x=a), *more]}, q=b) | {"$defs": {"A": closed(b=b, leaf=leaf), "B": closed(a=a)}}


def beside_reference(draft, longest):
    return draft | {"$ref": "#/definitions/a", "maxLength": longest, "definitions": {"a": TEXT}}


def dynamic(leaf):
    return DRAFT_2020 | {"items": {"$dynamicRef": "#a"}, "$defs": {"a": {"$dynamicAnchor": "a"} | leaf}}


DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DRAFT_2020 = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
OWN = {"$id": "https://example.com/s/order.json"}
SEALED = {"unevaluatedProperties": False}
# The old, the new, and the field that breaks BACKWARD and FORWARD, if any.
JSON_CHANGES = [
    (closed(a=TEXT), closed(a=TEXT, b=TEXT), None, "$.b"),
    (closed(a=TEXT), closed(["a"], a=TEXT), "$.a", None),
    ({"properties": {"a": TEXT}}, {"properties": {"a": TEXT, "b": TEXT}}, "$.b", None),
    (closed(a=INTEGER), closed(a=NUMBER), None, "$.a"),
    (closed(), {"type": "object"}, None, "$.*"),
    ({"items": {"enum": ["a"]}}, {"items": {"enum": ["a", "b"]}}, None, "$[]"),
    ({"enum": ["ab"]}, TEXT | {"maxLength": 2, "pattern": "^a"}, None, "$"),
    (INTEGER | {"exclusiveMinimum": 0}, INTEGER | {"minimum": 1}, None, None),
    (NUMBER | {"exclusiveMaximum": 5}, NUMBER | {"maximum": 5}, None, "$"),
    (INTEGER | {"multipleOf": 2}, INTEGER | {"multipleOf": 4}, "$", None),
    ({"type": ["string", "null"]}, {"oneOf": [NULL, TEXT]}, None, None),
    ({"anyOf": [NULL, closed(a=INTEGER)]}, {"anyOf": [NULL, closed(a=NUMBER)]}, None, "$.a"),
    ({"allOf": [TEXT, {"maxLength": 3}]}, {"allOf": [TEXT, {"maxLength": 4}]}, None, "$"),
    (closed() | {"patternProperties": {"^x": TEXT}}, closed(x1=TEXT), "$.*", None),
    (tree(INTEGER), tree(NUMBER), None, "$.leaf"),
    (NOT_LEAF | {"definitions": {"leaf": TEXT}}, NOT_LEAF | {"definitions": {"leaf": NULL}}, "$", "$"),
    *(
        (behind(reference, INTEGER | leaf, name, **root), behind(reference, NUMBER | leaf, name, **root), None, "$.a")
        for reference, leaf, name, root in [
            ("#/definitions/Page%3CT%3E", {}, "Page<T>", {}),
            ("#addr", {"$id": "#addr"}, "A", {}),
            ("#addr", {"$anchor": "addr"}, "A", OWN),
            (OWN["$id"] + "#/definitions/A", {}, "A", OWN),
            ("order.json#/definitions/A", {}, "A", OWN),
            ("https://example.com/a.json", {"$id": "../a.json"}, "A", OWN),
        ]
    ),
    (tagged("oneOf", 1, 2, description="a"), tagged("oneOf", 1, 2, description="b"), None, None),
    (tagged("anyOf", 1, 2), tagged("anyOf", 1, 2, 3), None, "$.k"),
    (closed(title=INTEGER), closed(title=NUMBER), None, "$.title"),
    ({"const": {"title": 1}}, {"const": {"title": 2}}, "$", "$"),
    *(
        ({}, {keyword: value}, "$", None)
        for keyword, value in {
            "dependentRequired": {"a": ["b"]},
            "dependentSchemas": {"a": closed()},
            "unevaluatedProperties": False,
            "unevaluatedItems": False,
            "minContains": 2,
            "maxContains": 2,
        }.items()
    ),
    (SEALED | {"properties": {"a": TEXT}}, SEALED, "$", "$.a"),
    ({}, {"prefixItems": [TEXT]}, "$[0]", None),
    ({"prefixItems": [TEXT], "items": NULL}, {"items": NULL}, "$[0]", "$[0]"),
    (
        DRAFT_7 | {"items": [TEXT], "additionalItems": NULL},
        DRAFT_2020 | {"prefixItems": [TEXT], "items": NULL},
        None,
        None,
    ),
    ({"oneOf": [INTEGER]}, {"oneOf": [INTEGER, NUMBER]}, "$", "$"),
    ({"oneOf": [INTEGER]}, {"oneOf": [INTEGER, TEXT]}, None, "$"),
    (events(), events(added=TEXT), "$.added", None),
    ({"propertyNames": {"enum": ["a"]}}, {"propertyNames": {"enum": ["a", "b"]}}, None, "$"),
    (tagged("oneOf", 1, 2), tagged("oneOf", 1, 2, 3), None, "$.k"),
    (tagged("oneOf", *range(60)), tagged("oneOf", *range(61)), None, "$.k"),
    ({"oneOf": [closed("a", a=TEXT)]}, {"oneOf": [closed("a", a=TEXT), closed("b", b=TEXT)]}, None, "$.a"),
    (NUMBER | {"maximum": 0}, {"oneOf": [NUMBER | {"maximum": 0}, NUMBER | {"exclusiveMinimum": 0}]}, None, "$"),
    (NUMBER | {"maximum": 0}, {"oneOf": [NUMBER | {"maximum": 0}, NUMBER | {"minimum": 0}]}, "$", "$"),
    ({"maximum": 2**53 + 1}, {"maximum": 2**53}, "$", None),
    ({"maximum": 10**30 + 1}, {"maximum": 10**30}, "$", None),
    ({"const": 10**30 + 1}, {"const": 10**30}, "$", "$"),
    ({"multipleOf": 2**53 + 1}, {"multipleOf": 2}, "$", "$"),
    (DRAFT_7 | {"const": 1}, DRAFT_4 | {"const": 1}, None, "$"),
    (DRAFT_4 | INTEGER, DRAFT_7 | INTEGER, None, "$"),
    (DRAFT_4 | {"maximum": 1, "exclusiveMaximum": True}, DRAFT_7 | {"exclusiveMaximum": 1}, None, None),
    (beside_reference(DRAFT_7, 3), beside_reference(DRAFT_7, 2), None, None),
    (beside_reference(DRAFT_2020, 3), beside_reference(DRAFT_2020, 2), "$", None),
    (beside_reference({}, 3), beside_reference({}, 2), "$", None),
    (dynamic(INTEGER), dynamic(NUMBER), None, "$[]"),
    ({"enum": ["é"]}, TEXT | {"pattern": r"^\p{L}{1,64}$"}, None, "$"),
    (ring(NUMBER), ring(INTEGER, {"type": "object"}), "$.q.a.leaf", "$.p.x"),
    (NUMBER | {"multipleOf": 1e-10}, NUMBER | {"multipleOf": 1}, "$", None),
    (NUMBER | {"multipleOf": 0.3}, NUMBER | {"multipleOf": 0.1}, None, "$"),
    ({"enum": [1, 2]}, {"enum": [1.0, 2.0, 3.5]}, None, "$"),
]


def message(fields, more=""):
    return f'syntax = "proto2"; package p; import "google/protobuf/timestamp.proto"; message M {{ {fields} }} {more}'


def priced(name):
    return message(f"optional {name} a = 1;", 'import "money.proto";')


A = "optional int32 a = 1;"
PROTOBUF_CHANGES = [
    (message(A), message(A + "optional google.protobuf.Timestamp b = 2;"), None, None),
    (message(A), message(A + "required string b = 2;"), "p.M.b", None),
    (message(A + "required string b = 2;"), message(A), None, "p.M.b"),
    (message(A), message("optional int64 renamed = 1;"), None, None),
    (message(A), message("optional string a = 1;"), "p.M.a", "p.M.a"),
    (message(A), message("repeated int32 a = 1;"), None, "p.M.a"),
    (message(A + "optional int32 b = 2;"), message("oneof o { int32 a = 1; int32 b = 2; }"), "p.M.b", None),
    (
        message("optional M m = 1; map<string, int32> n = 2;"),
        message("optional M m = 1; map<string, float> n = 2;"),
        "p.M.n.value",
        "p.M.n.value",
    ),
    (message(A), message(A, "service S { rpc Get(M) returns (M); }"), None, "p.S.Get"),
    (message(A), message(A, "message N {}"), None, "p.N"),
    (priced("Money"), priced("p.Money"), None, None),
    (priced("Money"), priced("other.Money"), "p.M.a", "p.M.a"),
    (priced(".Money"), priced("p.Money"), "p.M.a", "p.M.a"),
]
CHANGES = [
    ("AVRO", record("a"), record("a", b="int"), None, None),
    ("AVRO", record("a"), record("a", "b"), "Order.b", None),
    ("AVRO", record(a="int"), record(a="long"), None, "Order.a"),
    *(("JSON", json.dumps(old), json.dumps(new), *fields) for old, new, *fields in JSON_CHANGES),
    *(("PROTOBUF", *change) for change in PROTOBUF_CHANGES),
]


@pytest.mark.parametrize(("data_format", "old", "new", "backward", "forward"), CHANGES, ids=range(len(CHANGES)))
def test_a_change_in_each_mode(glue, catalog, data_format, old, new, backward, forward):
    for mode, field in {"BACKWARD": backward, "FORWARD": forward, "FULL": backward or forward}.items():
        for suffix in ("", "_ALL"):
            assert passes(glue, data_format, mode + suffix, old, new) == (field is None), mode
            assert field is None or f" {field}: " in catalog.calls()[-2].hint
    assert passes(glue, data_format, "NONE", old, new)


@pytest.mark.parametrize("mode", ["BACKWARD", "FORWARD", "FULL"])
def test_an_all_mode_reaches_back_to_the_checkpoint(glue, mode):
    def text_or_number(name):
        return record(**{name: "int"}).replace('"int", "default": 0', '"string", "default": ""')

    create_schema(glue, record(a="int", b="int", c="int"), mode)
    register(glue, record())
    assert register(glue, text_or_number("a"))["Status"] == "AVAILABLE"
    glue.update_schema(**SCHEMA, **number(1), Compatibility=f"{mode}_ALL")
    assert register(glue, text_or_number("b"))["Status"] == "FAILURE"
    glue.update_schema(**SCHEMA, **number(2))
    assert register(glue, text_or_number("c"))["Status"] == "AVAILABLE"


def test_what_cannot_be_judged_is_refused(glue):
    def chain(leaf):
        links = {str(index): {"items": {"$ref": f"#/$defs/{index + 1}"}} for index in range(1000)}
        return json.dumps({"$ref": "#/$defs/0", "$defs": links | {"1000": leaf}})

    create_schema(glue, chain(TEXT), data_format="JSON")
    with refused("InvalidInputException") as refusal:
        register(glue, chain(NULL))
    assert "cannot judge" in refusal.message
    assert glue.get_schema(**SCHEMA)["LatestSchemaVersion"] == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (closed(a=TEXT), {"patternProperties": {"^(?!x-)": INTEGER}}),
        ({"enum": ["a"]}, {"anyOf": [{"pattern": "^(?!x-)"}]}),
    ],
)
def test_a_pattern_that_does_not_compile_fails_the_version(glue, catalog, old, new):
    assert not passes(glue, "JSON", "BACKWARD", json.dumps(old), json.dumps(new))
    assert "cannot judge the pattern ^(?!x-)" in catalog.calls()[-2].hint


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ({"oneOf": [INTEGER]}, {"oneOf": [INTEGER, NUMBER]}, "whether a value meets both branch 0 and branch 1"),
        (dynamic(INTEGER | OWN), dynamic(NUMBER | OWN), "a $dynamicRef or $recursiveRef in a document with an inner"),
        (
            {"$ref": "tree.json", "$dynamicAnchor": "node"},
            {"$ref": "tree.json", "$dynamicAnchor": "leaf"},
            "a $dynamicAnchor or $recursiveAnchor that another document may use",
        ),
        (
            OWN | {"items": {"$ref": "line.json"}},
            {"$id": "https://example.com/t/order.json", "items": {"$ref": "line.json"}},
            "a change in or around $ref",
        ),
        (TEXT, {"allOf": [{"$ref": "#"}]}, "a schema that applies itself"),
        (TEXT, DRAFT_7 | {"items": DRAFT_4 | {"$ref": "#"}}, "references among several drafts"),
        (TEXT, {"$schema": "http://json-schema.org/draft-03/schema#", "disallow": "string"}, "draft 3"),
        (TEXT, {"prefixItems": 1}, "a malformed prefixItems"),
        ({"maximum": 10**500 + 1}, {"maximum": 10**500}, "a number with over 400 digits"),
        ({"enum": ["\u00a0"]}, {"pattern": r"^\S$"}, r"the pattern ^\S$"),
        ({"pattern": "^a"}, {"pattern": "^b"}, "a new or changed pattern"),
    ],
)
def test_a_change_that_cannot_be_judged_fails_and_says_so(glue, catalog, old, new, cause):
    assert not passes(glue, "JSON", "BACKWARD", json.dumps(old), json.dumps(new))
    assert f"gluepot cannot judge {cause}" in catalog.calls()[-2].hint


def test_a_long_one_of_of_constants_may_grow(glue):
    old, new = (json.dumps({"oneOf": [{"const": f"c{i}"} for i in range(size)]}) for size in (1000, 1001))
    assert passes(glue, "JSON", "BACKWARD", old, new)


def test_a_fraction_keeps_all_its_digits(glue):
    old, new = '{"maximum": 0.10000000000000000001}', '{"maximum": 1e-1}'
    assert not passes(glue, "JSON", "BACKWARD", old, new)
    assert passes(glue, "JSON", "FORWARD", old, new)
    assert not passes(glue, "JSON", "BACKWARD", '{"multipleOf": 0.30000000000000001}', '{"multipleOf": 0.1}')


def test_a_large_pattern_counts_once_against_the_limit(glue):
    old = {"enum": ["a" + "".join(letters) for letters in itertools.product("abcdefgh", repeat=4)]}
    assert passes(glue, "JSON", "BACKWARD", json.dumps(old), json.dumps({"pattern": r"^\p{L}{1,64}$"}))


def avro_record(name, **types):
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in types.items()]}


@pytest.mark.parametrize(
    ("kind", "fitting", "unfit"),
    [
        (avro_record("Inner", a="int"), {"a": 1}, {}),
        ({"type": "enum", "name": "E", "symbols": ["A"]}, "A", "B"),
        ("double", "NaN", "abc"),
        (["string", "null"], "a", None),
        (["null", "string"], None, "a"),
        ({"type": "array", "items": ["int", "null"]}, [1], [None]),
        (avro_record("Inner", a=["null", "int"]), {"a": None}, {"a": 1}),
        ("int", 2**31 - 1, 2**40),
        ({"type": "array", "items": "int"}, [1], ["x"]),
        ({"type": "map", "values": "int"}, {"a": 1}, {"a": "x"}),
        ({"type": "array", "items": "R"}, [{"f": []}], [{"f": 1}]),
    ],
)
def test_an_avro_default_must_fit_throughout(glue, kind, fitting, unfit):
    def fault_with(default):
        fields = [{"name": "f", "type": kind, "default": default}]
        return fault_in(glue, "AVRO", json.dumps(avro_record("R") | {"fields": fields}))

    assert fault_with(fitting) is None
    assert "Invalid default for field f" in fault_with(unfit)


def test_an_avro_pass_does_not_outlive_its_assumption(glue):
    def ring_of(leaf, *more):
        a = avro_record("x.A", b=avro_record("B", a=["null", "A"]), leaf=leaf)
        return json.dumps(avro_record("R", p=[a, *more], q="x.B"))

    assert not passes(glue, "AVRO", "BACKWARD", ring_of("string"), ring_of("int", avro_record("y.A")))
