"""What DDL and queries say of characters that were pasted from a document. tests/sql has the literals."""

import re

import pytest

from gluepot import GluepotError

CREATE = "CREATE EXTERNAL TABLE IF NOT EXISTS t (id int) PARTITIONED BY (dt string) LOCATION 's3://b/t'"
STRAYS = {
    "\u00a0": "a no-break space",
    "\u202f": "a typographic space",
    "\u3000": "a typographic space",
    "\u2028": "a typographic space",
    "\u200b": "an invisible character",
    "\u00ad": "an invisible character",
    "\ufeff": "an invisible character",
    "\x1a": "an invisible character",
    "\u201c": "a curly quote",
    "\u2013": "a typographic dash",
    "\u2212": "a typographic dash",
    "\uff0c": "not an ASCII character",
}


@pytest.mark.parametrize(
    "text",
    [
        CREATE,
        "CREATE TABLE i (id int) LOCATION 's3://b/i' TBLPROPERTIES ('table_type'='ICEBERG')",
        "ALTER TABLE t ADD IF NOT EXISTS PARTITION (dt='a')",
        "DROP DATABASE IF EXISTS other CASCADE",
        "SELECT sum(id) OVER (PARTITION BY dt) FROM db.t LEFT JOIN db.t u USING (id) WHERE 1 IS NOT NULL ORDER BY 1",
    ],
    ids=lambda text: text[:20],
)
def test_a_stray_character_is_named_wherever_it_stands(sql, catalog, text):
    sql(CREATE)
    run = (lambda query: catalog.call("ExplainSql", Query=query)) if text.startswith("SELECT") else sql
    for blank in re.finditer(" ", text):
        for stray, name in STRAYS.items():
            with pytest.raises(GluepotError, match=rf"(?s)1:{blank.end()}: .*U\+{ord(stray):04X}, {name}"):
                run(text[: blank.start()] + stray + text[blank.end() :])


def test_quotes_and_comments_hold_any_character(sql, glue):
    strays = "".join(STRAYS)
    sql(f"\ufeff{CREATE}; -- {strays}\n\ufeffALTER TABLE t /* {strays} */ SET TBLPROPERTIES ('a' = '{strays}')")
    assert glue.get_table(DatabaseName="db", Name="t")["Table"]["Parameters"]["a"] == strays


def test_a_property_may_be_a_bare_number(sql):
    sql(f"{CREATE} TBLPROPERTIES ('a' = -1.5); ALTER TABLE t SET TBLPROPERTIES ('compression_level' = 4)")
    assert {"a\t-1.5", "compression_level\t4"} < set(sql("SHOW TBLPROPERTIES t"))
