"""Custom classifiers: their operations, and crawls that use them."""

import pytest

from checks import refused
from lakes import create_crawler, failure, types, write

KINDS = {
    "CsvClassifier": {"Delimiter": ":", "Header": ["a"]},
    "GrokClassifier": {"Classification": "log", "GrokPattern": "%{WORD:a}"},
    "JsonClassifier": {"JsonPath": "$[*]"},
    "XMLClassifier": {"Classification": "xml", "RowTag": "row"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_stored_and_an_update_changes_only_what_it_sends(glue, kind):
    given = KINDS[kind] | {"Name": "k"}
    glue.create_classifier(**{kind: given})
    with refused("AlreadyExistsException"):
        glue.create_classifier(**{kind: given})
    glue.update_classifier(**{kind: {"Name": "k"}})
    classifier = glue.get_classifier(Name="k")["Classifier"]
    assert (given | {"Version": 2}).items() <= classifier[kind].items()
    assert classifier[kind]["CreationTime"] <= classifier[kind]["LastUpdated"]
    assert glue.get_classifiers()["Classifiers"] == [classifier]
    glue.delete_classifier(Name="k")
    with refused("EntityNotFoundException", "Classifier k not found. not found."):
        glue.get_classifier(Name="k")
    with refused("EntityNotFoundException", "Classifier k not found. not found."):
        glue.update_classifier(**{kind: {"Name": "k"}})


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({}, "exactly one"),
        ({"CsvClassifier": {"Name": "k", "Delimiter": '"'}}, "must differ"),
        ({"CsvClassifier": {"Name": "k", "CustomDatatypes": ["MONEY"]}}, "MONEY is not"),
    ],
)
def test_refusals(glue, members, cause):
    with pytest.raises(glue.exceptions.InvalidInputException, match=cause):
        glue.create_classifier(**members)


@pytest.mark.parametrize(
    ("settings", "content", "expected"),
    [
        ({"ContainsHeader": "PRESENT"}, "name,city\na,b\n", {"name": "string", "city": "string"}),
        ({"ContainsHeader": "ABSENT", "Header": ["n", "m"], "Delimiter": ":"}, "1:x\n", {"n": "bigint", "m": "string"}),
        ({"AllowSingleColumn": True}, "id\n1\n", {"id": "bigint"}),
        ({"QuoteSymbol": "'"}, "id,name\n1,'a,b'\n", {"id": "bigint", "name": "string"}),
        (
            {"CustomDatatypeConfigured": True, "CustomDatatypes": ["INT", "DATE"]},
            "id,day\n1,2026-07-10\n",
            {"id": "int", "day": "date"},
        ),
        ({"Delimiter": ":"}, "id,name\n1,x\n", {"id": "bigint", "name": "string"}),
    ],
)
def test_a_csv_classifier_goes_first(glue, crawled, settings, content, expected):
    glue.create_classifier(CsvClassifier=settings | {"Name": "k"})
    assert types(crawled(content, Classifiers=["k"])) == expected


def test_open_csv(glue, crawled, remarks):
    glue.create_classifier(CsvClassifier={"Name": "k", "Serde": "OpenCSVSerDe"})
    assert crawled('id,name\n1,"a,b"\n', Classifiers=["k"])["StorageDescriptor"]["SerdeInfo"] == {
        "SerializationLibrary": "org.apache.hadoop.hive.serde2.OpenCSVSerde",
        "Parameters": {"separatorChar": ",", "quoteChar": '"'},
    }
    assert remarks() == ""


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("$[*]", '[{"a": 1}, {"b": "x"}]', {"a": "int", "b": "string"}),
        ("$.data['the rows'][*]", '{"n": 1, "data": {"the rows": [{"a": 1.5}]}}', {"a": "double"}),
        ("$.rows[*].id", '{"rows": [{"id": "x"}]}', {"record": "string"}),
    ],
)
def test_a_json_classifier(glue, crawled, path, content, expected):
    glue.create_classifier(JsonClassifier={"Name": "k", "JsonPath": path})
    assert types(crawled(content, Classifiers=["k"])) == expected


@pytest.mark.parametrize("kind", ["GrokClassifier", "XMLClassifier"])
def test_a_crawl_that_needs_another_kind_fails_by_name(glue, bucket, root, kind):
    glue.create_classifier(**{kind: KINDS[kind] | {"Name": "mine"}})
    write(bucket / "t/f", "<row/>\n")
    create_crawler(glue, f"{root}t", Classifiers=["mine"])
    assert f"cannot apply the classifier mine: {root}t/f needs it" in failure(glue)
