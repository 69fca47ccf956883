"""The grammar of random queries over the tables of query_lake. Every query gives the columns id, dt, shop, n and d.

In a form, {text} is drawn from the rule `text`, and {text2} is another draw. {shop} and the like are columns in scope.
"""

from typing import NamedTuple

from query_lake import DAYS, SHOPS


class Form(NamedTuple):
    """Athena's text, and what an engine needs instead to give the same rows."""

    athena: str
    duckdb: str | None = None
    trino: str | None = None


class From(NamedTuple):
    """A FROM clause, with the aliases that it brings into scope and the columns that its USING shares."""

    form: Form | str
    aliases: str = "a"
    shared: tuple[str, ...] = ()


def only_athena(text, for_engines):
    return Form(text, for_engines, for_engines)


COLUMNS = ("id", "dt", "shop", "n", "d")
NAMES = ", ".join(COLUMNS)
KEYS = "{dt} AS dt, {shop} AS shop, {n} AS n, {d} AS d"
SORTED = "SELECT * FROM ({query}) a ORDER BY 1 DESC, 2 ASC NULLS FIRST, 3 NULLS LAST, 4, 5"

# A rule's first form is its plainest. It is always taken once a query is deep enough.
QUERIES = {
    "statement": [
        "{query}",
        "{with}",
        only_athena("{query};", "{query}"),
        only_athena("EXPLAIN ANALYZE {query}", "{query}"),
        only_athena("EXPLAIN (FORMAT JSON) {query}", "{query}"),
        only_athena("EXPLAIN (TYPE IO) (({query}))", "{query}"),
        only_athena("INSERT INTO other (({query}))", "{query}"),
        only_athena("INSERT INTO other ({names}) {query}", "{query}"),
        only_athena("CREATE TABLE other WITH (format = 'ORC') AS {query} WITH DATA", "{query}"),
        only_athena("CREATE TABLE IF NOT EXISTS other COMMENT 'as' AS {query} WITH NO DATA", "{query}"),
        only_athena("CREATE VIEW other AS {query}", "{query}"),
        only_athena("CREATE OR REPLACE VIEW other AS {query}", "{query}"),
        only_athena("UNLOAD ({query}) TO 's3://b/out' WITH (format = 'ORC')", "{query}"),
    ],
    "names": [NAMES],
    "query": [
        "{select}",
        "({query}) {set_operator} ({query2})",
        "{select} UNION ALL {select2} {set_operator} {select3}",
        "SELECT * FROM ({with}) z",
        SORTED + " {limit}",
        Form(
            SORTED + " FETCH FIRST 9 ROWS WITH TIES",
            f"SELECT * FROM ({SORTED}) QUALIFY rank() OVER (ORDER BY id DESC, dt NULLS FIRST, shop, n, d) <= 9",
        ),
        "SELECT id, dt, shop, cast(n AS int) AS n, d FROM (SELECT * FROM {table} UNION ALL"
        " SELECT id, dt, shop, cast(n AS double), d FROM {table2}) a WHERE n / 2 > 0",
        "SELECT id, dt, shop, n, date(d) AS d FROM (SELECT * FROM {table} UNION ALL"
        " SELECT id, dt, shop, n, cast(d AS timestamp) FROM {table2}) a WHERE length(cast(d AS varchar)) > 10",
        "SELECT * FROM {table} UNION ALL VALUES (1, '2026-07-01', 'eu', 1, DATE '2026-06-01')",
    ],
    "with": [
        "WITH w AS ({query}) SELECT * FROM w a WHERE {condition}",
        "WITH w ({names}) AS ({query}), v AS (TABLE w) SELECT a.* FROM v a JOIN w b ON a.d = b.d WHERE {condition}",
        "WITH RECURSIVE w ({names}) AS (SELECT * FROM {table} UNION ALL"
        " SELECT id, dt, shop, n + 11, d FROM w WHERE n < 2) SELECT * FROM w a WHERE {condition}",
    ],
    "set_operator": ["UNION ALL", "UNION", "UNION DISTINCT", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"],
    "limit": [
        "LIMIT 9",
        "LIMIT ALL",
        "OFFSET 3",
        "OFFSET 1 ROW FETCH NEXT 9 ROWS ONLY",
        "FETCH FIRST ROW ONLY",
        only_athena("LIMIT ?", "LIMIT 9"),
    ],
    "select": [
        f"SELECT {{id}} AS id, {KEYS} FROM {{from}} {{where}}",
        "SELECT {quantifier} {id} id, {dt} dt, {text_item} shop, {integer_item} n, {d} d FROM {from} {where}",
        "SELECT {id} id, {dt} dt, {shop_literal} shop, {integer_literal} n, {d} d FROM {from} {where}",
        "SELECT {id} id, {day_literal} dt, {text_item} shop, {n} n, {date} d FROM {from} {where}",
        f"SELECT {{aggregate}} AS id, {KEYS} FROM {{from}} {{where}} GROUP BY {{dt}}, {{shop}}, 4, 5",
        "SELECT {aggregate} AS id, {names_after_id} FROM {relation} a GROUP BY {grouping} HAVING {having}",
        "SELECT {aggregate} AS id, {names_after_id} FROM {relation} a {where} GROUP BY {grouping}",
        "SELECT count(*) id, max({dt}) dt, {shop_literal} shop, min({n}) n, max({d}) d FROM {from} {where}",
        "SELECT count(*) id, min(dt) dt, substr(shop, 1, 2) shop, n, max(d) d FROM {relation} a"
        " GROUP BY substr(shop, 1, 2), n HAVING substr(shop, 1, 2) = 'eu' OR substr(shop, 1, 2) {comparison} 'us'",
        f"SELECT {{window}} AS id, {KEYS} FROM {{from}} {{where}}",
        f"SELECT count(*) OVER w AS id, {KEYS} FROM {{from}} {{where}} WINDOW w AS (PARTITION BY {{shop}})",
        "SELECT * FROM {relation} a {where}",
        "SELECT a.* FROM {relation} a {join} {relation2} b ON a.{key} = b.{key} WHERE {across_tables}",
        "SELECT * FROM (SELECT id, dt, {text} shop, n, d FROM {relation} a) a"
        " WHERE shop = {shop_literal} OR shop = {shop_literal2}",
        Form(
            "SELECT v.{word} id, {names_after_id} FROM (SELECT id {word}, {names_after_id} FROM {relation} {word}) v",
            'SELECT * FROM {relation} "{word}"',
        ),
    ],
    # A test is on the table a.
    "across_tables": [
        "({test} AND b.n = 1) OR {test2}",
        "({test} AND b.n = 1) OR ({test2} AND b.shop IS NULL)",
        "({test} AND b.n = 1) OR (a.n = 12 AND b.shop = 'eu') OR (a.shop = 'us' AND b.n = 12)",
    ],
    "names_after_id": ["dt, shop, n, d"],
    "word": [
        "offset",
        "limit",
        "fetch",
        "window",
        "tablesample",
        "match_recognize",
        "over",
        "filter",
        "lateral",
        "all",
    ],
    "quantifier": ["", "DISTINCT", "ALL"],
    "where": ["WHERE {condition}", "WHERE {condition} AND {condition2}", "WHERE {condition} AND {id} > 3", ""],
    "grouping": [
        "dt, shop, n, d",
        Form("DISTINCT dt, shop, n, d", "dt, shop, n, d"),
        Form("ALL dt, shop, n, d", "dt, shop, n, d"),
        "ROLLUP (dt, shop, n, d)",
        "dt, d, CUBE (shop, n)",
        "GROUPING SETS ((dt, shop, n, d), (n), ())",
    ],
    "having": ["shop {comparison} {shop_literal}", "shop IS NULL", "n = 1 AND count(*) > 1 OR n = 12"],
    "aggregate": [
        "count(*)",
        "max({id})",
        "count(DISTINCT {shop})",
        "count(ALL {id}) FILTER (WHERE {n} = 1)",
        Form("length(listagg({shop}, ',') WITHIN GROUP (ORDER BY {id}))", "length(listagg({shop}, ',' ORDER BY {id}))"),
    ],
    "window": [
        "count(*) OVER (PARTITION BY {n})",
        "rank() OVER (PARTITION BY {shop}, {dt} ORDER BY {id})",
        "count(*) OVER (PARTITION BY {n}, {shop}) + count(*) OVER (PARTITION BY {shop})",
        "sum({id}) OVER (ORDER BY {id} RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)",
        Form("first_value({id}) IGNORE NULLS OVER (ORDER BY {id})", "min({id}) OVER ()"),
        Form(
            "first_value({id}) RESPECT NULLS OVER (PARTITION BY {dt} ORDER BY {id})",
            "min({id}) OVER (PARTITION BY {dt})",
        ),
    ],
    "relation": [
        "{table}",
        "({query})",
        "({select})",
        "({select} UNION ALL {select2})",
        "(({query}) UNION ALL ({query2}))",
        Form("AwsDataCatalog.{database}.{table}", "{table}"),
        Form('"{database}"."{table}"', "{table}"),
        only_athena("{table} FOR TIMESTAMP AS OF now()", "{table}"),
        only_athena("{table} FOR VERSION AS OF 1", "{table}"),
    ],
    "join": [
        "JOIN",
        "INNER JOIN",
        "LEFT JOIN",
        "LEFT OUTER JOIN",
        "RIGHT JOIN",
        "RIGHT OUTER JOIN",
        "FULL JOIN",
        "FULL OUTER JOIN",
    ],
    "key": ["dt", "id", "shop", "n", "d"],
    "from": [
        From("{relation} a"),
        From("{relation} AS a ({names})"),
        From(Form("{relation} a TABLESAMPLE BERNOULLI (100)", "{relation} a")),
        From(Form("{relation} a TABLESAMPLE SYSTEM (100)", "{relation} a")),
        From("{relation} a {join} {relation2} b ON a.{key} = b.{key}", "ab"),
        From("{relation} a {join} {relation2} b ON a.{key} = b.{key} AND {condition}", "ab"),
        From("{relation} a {join} {relation2} b USING (dt)", "ab", ("dt",)),
        From("{relation} a {join} {relation2} b USING (shop, n)", "ab", ("shop", "n")),
        From("{relation} a CROSS JOIN {relation2} b", "ab"),
        From("{relation} a, (SELECT 9 id, {day_literal} dt, {shop_literal} shop, 1 n, DATE '2026-06-09' d) b", "ab"),
        From("{relation} a, {relation2} b", "ab"),
        From(
            "{relation} a {join} {relation2} b ON a.{key} = b.{key} {join2} {relation3} c ON b.{key} = c.{key}", "abc"
        ),
        From(
            "{relation} a {join} {relation2} b {join2} {relation3} c ON b.{key} = c.{key}"
            " ON a.{key} = b.{key} AND {condition}",
            "abc",
        ),
        From(
            "{relation} a {join} ({relation2} b {join2} {relation3} c ON b.{key} = c.{key}) ON a.{key2} = c.{key2}",
            "abc",
        ),
        From("{relation} a, LATERAL (SELECT * FROM {relation2} x WHERE x.{key} = a.{key}) b", "ab"),
        From("{relation} a CROSS JOIN UNNEST(ARRAY[a.id, 1]) WITH ORDINALITY AS u (item, place)"),
        From(Form("{relation} a, TABLE(sequence(start => 1, stop => 2)) u", "{relation} a, range(2) u")),
        From("{relation} a {join} (VALUES (1), (12)) v (x) ON a.n = x"),
    ],
}

EXPRESSIONS = {
    "condition": [
        "{test}",
        "({condition} AND {condition2})",
        "({condition} OR {condition2})",
        "NOT ({condition})",
        "({test} AND {id} > 9 OR {test2})",
        "{subquery}",
    ],
    "subquery": [
        "{n} IN (SELECT n FROM ({query}) s)",
        "{shop} NOT IN ((SELECT shop FROM {table} WHERE n = 1 AND shop = 'eu') UNION (SELECT 'us'))",
        "EXISTS (SELECT 1 FROM {relation} s WHERE s.shop = {shop} AND s.n = 1)",
        "NOT EXISTS (SELECT 1 FROM {relation} s WHERE s.dt = {dt} AND s.shop {comparison} {shop2} AND s.id > 9)",
        "{dt} = (SELECT max(dt) FROM ({query}) s)",
        "{n} >= ALL (SELECT n FROM ({query}) s)",
        "{n} = ANY (VALUES (1), (2))",
    ],
    "test": ["{simple_test}", "{computed_test}"],
    "simple_test": [
        "{shop} {comparison} {shop_literal}",
        "{dt} {comparison} {day_literal}",
        "{day_literal} {comparison} {dt}",
        "{n} {comparison} {integer_literal}",
        "{id} {comparison} 9",
        "{shop} {comparison} {shop2}",
        "{shop} IS {not} NULL",
        "{shop} IS {not} DISTINCT FROM {shop_literal}",
        "{n} IS {not} NULL",
        "coalesce({shop}, 'eu') = {shop_literal}",
        "{n} + 1 {comparison} 7",
        "{n} {comparison} 6.5",
        "{n} {comparison} 12e0",
    ],
    "computed_test": [
        "{text} {comparison} {text2}",
        "{text} {comparison} {shop_literal}",
        "{integer} {comparison} {integer_literal}",
        "{integer} {comparison} {integer2}",
        "{date} {comparison} DATE {day_literal}",
        "{timestamp} {comparison} {date}",
        "{day_text} {comparison} {day_literal}",
        "{text} {not} IN ({shop_literal}, {text2})",
        "{shop} {not} IN ({shop_literal}, NULL)",
        "{n} {not} IN (1, {integer})",
        "{integer} {not} BETWEEN 2 AND {integer2}",
        "{date} {not} BETWEEN DATE '2026-06-09' AND DATE {day_literal}",
        "{text} {not} LIKE {like_pattern}",
        "{shop} {not} LIKE 'us!%' ESCAPE '!'",
        "{text} IS {not} NULL",
        "{text} IS {not} DISTINCT FROM {shop_literal}",
        "{integer} IS {not} DISTINCT FROM {integer2}",
        "({shop}, {n}) = ('eu', 1)",
        "starts_with({text}, 'us')",
        Form("regexp_like({text}, {regexp})", "regexp_matches({text}, {regexp})"),
        Form("regexp_like({shop}, '^[a-f[u]]+$')", "regexp_matches({shop}, '^[a-fu]+$')"),
        Form("NOT regexp_like({shop}, '^[a-z&&t-v]')", "NOT regexp_matches({shop}, '^[t-v]')"),
        Form("any_match(ARRAY[1, 2], x -> x = {n})", "{n} IN (1, 2)"),
        Form("reduce(ARRAY[1], 0, (x, y) -> x + y, x -> x) = {n}", "{n} = 1"),
        Form("rand() < {n}", "1 <= {n}"),
        Form("coalesce({n}, 0.5) / 2 > 0", "coalesce({n}, 0.5) > 0"),
        Form("if({n} = 1, {n}, 1e0) / 2 > 0", "true"),
        Form("coalesce({n}, cast(NULL AS double)) / 2 > 0", "{n} > 0"),
        Form("length(coalesce({shop}, cast('x' AS char(9)))) > 7", "true"),
        "length(cast(coalesce({d}, TIMESTAMP '2026-07-01 00:00:00') AS varchar)) > 10",
        Form("year(date_parse(substr({dt}, 6), '%m-%d')) = 2000", "length({dt}) > 0"),
        "({test}) = {truth}",
        "cast(if({n} = 1, 'true', 'false') AS boolean)",
        only_athena("{n} = ?", "{n} = 1"),
        Form("{d} < {clock}", "{d} < current_date"),
        Form("cast({session} AS varchar) <> {shop}", "length({shop}) > 0"),
    ],
    "comparison": ["=", "<>", "!=", "<", "<=", ">", ">="],
    "not": ["", "NOT"],
    "truth": ["true", "false", "NULL"],
    "clock": ["current_date", "current_timestamp", "localtimestamp", "now()"],
    "session": ["current_user", "current_catalog", "current_schema", "current_time", "localtime"],
    "like_pattern": ["'us%'", "'%s'", "'_u'", "'%'", "'eu'"],
    "regexp": ["'^us'", "'[st]$'", "'^\\w{{2}}$'", "'(?i)EU|-'"],
    "shop_literal": [
        *(f"'{shop}'" for shop in SHOPS),
        Form(r"U&'\0065u'", "'eu'"),
        Form("U&'u#0073' UESCAPE '#'", "'us'"),
    ],
    "day_literal": [f"'{day}'" for day in DAYS],
    "integer_literal": [
        "1",
        "12",
        "2",
        "7",
        Form("0x0C", "12"),
        Form("0o1", "1"),
        Form("0b1_1", "3"),
        Form("1_2", "12"),
    ],
    "text_item": ["{shop}", "{text}", "coalesce({shop}, 'us')"],
    "integer_item": ["{n}", "cast({integer} AS int)", "{id}"],
    "text": [
        "{shop}",
        "{shop_literal}",
        "({text} || {text2})",
        Form("concat({text}, '-', 'east')", "({text} || '-east')"),
        "substr({text}, 1, 2)",
        "substr({text}, 2)",
        "substring({text} FROM 1 FOR 2)",
        "substring({shop}, -2)",
        "lpad({text}, 3, 'u')",
        "replace({text}, 's', 'u')",
        Form("replace({text}, '-east')", "replace({text}, '-east', '')"),
        Form("split_part({text}, '-', 2)", "string_split({text}, '-')[2]"),
        "lower(upper({text}))",
        "trim(' ' || {text})",
        "trim(BOTH 'u' FROM {text})",
        "reverse({text})",
        "rtrim(ltrim(rpad({text}, 4, ' ')))",
        "concat_ws('-', {text}, 'east')",
        Form("regexp_replace({text}, '-.*')", "regexp_replace({text}, '-.*', '')"),
        Form("regexp_extract({shop}, '^..')", "substr({shop}, 1, 2)"),
        Form("format('%02d', {n})", "lpad(cast({n} AS varchar), 2, '0')"),
        "coalesce({text}, {text2})",
        "nullif({text}, 'us')",
        "if({test}, {text}, {text2})",
        Form("if({test}, {text})", "if({test}, {text}, NULL)"),
        "CASE WHEN {test} THEN {text} WHEN {test2} THEN 'us' ELSE {text2} END",
        "CASE {n} WHEN 1 THEN {text} WHEN 12 THEN NULL END",
        "cast({integer} AS varchar)",
        Form("cast({shop} AS varchar(2))", "substr({shop}, 1, 2)"),
        Form("try({text})", "{text}"),
        "(ARRAY[{text}, 'eu'])[1]",
        Form("cast(ROW({text}) AS ROW(f varchar)).f", "{text}"),
    ],
    "integer": [
        "{n}",
        "{id}",
        "{integer_literal}",
        "({integer} + {integer2})",
        "({integer} - {integer2} * 2)",
        Form("({integer} / 5)", "({integer} // 5)"),
        "({integer} % 5)",
        "(-({integer}))",
        "(+ {integer})",
        "length({text})",
        "strpos({text}, 's')",
        "abs(mod({integer}, 5) - 2)",
        Form("least(greatest({n}, 2), 7)", "CASE WHEN {n} < 2 THEN 2 WHEN {n} > 7 THEN 7 ELSE {n} END"),
        "cast(floor({n} / 5e0) + ceil({n} * 0.1) - ceiling(round({n} * 0.25)) AS bigint)",
        "coalesce({integer}, 1)",
        "cast(substr({dt}, 9) AS bigint)",
        "try_cast({text} AS int)",
        "{date_part}({date})",
        "extract(day FROM {date})",
        Form("day_of_month({date})", "day({date})"),
        Form("day_of_week({date})", "isodow({date})"),
        Form("dow({date})", "isodow({date})"),
        "hour({timestamp})",
        Form("(day_of_year({d}) + doy({d}))", "(2 * dayofyear({d}))"),
        Form("(week({d}) + week_of_year({d}) + year_of_week({d}) - yow({d}))", "(2 * week({d}))"),
        "(minute({timestamp}) + second({timestamp}))",
        "date_diff('day', {date}, DATE '2026-07-02')",
    ],
    "date_part": ["month", "year", "quarter", "day"],
    "date": [
        "{d}",
        "cast({dt} AS date)",
        "date({dt})",
        "try_cast({dt} AS date)",
        Form("try(cast({dt} AS date))", "cast({dt} AS date)"),
        Form("from_iso8601_date({dt})", "date({dt})"),
        "date({timestamp})",
        Form("last_day_of_month({date})", "last_day({date})"),
        Form("date(at_timezone(from_iso8601_timestamp({dt}), 'America/New_York'))", "(date({dt}) - 1)"),
        Form("date(from_unixtime(to_unixtime(with_timezone(cast({dt} AS timestamp), '+09:00'))))", "(date({dt}) - 1)"),
        Form("({date} + INTERVAL '1' DAY)", "({date} + 1)"),
        Form("(INTERVAL +'2' DAY + {date})", "({date} + 2)"),
        Form("({date} - INTERVAL -'1' MONTH)", "date({date} + INTERVAL 1 MONTH)"),
        Form("({date} + - INTERVAL '1' DAY)", "({date} - 1)"),
        Form("({date} + INTERVAL '0-1' YEAR TO MONTH)", "date({date} + INTERVAL 1 MONTH)"),
        Form("date_add('week', 3, {date})", "({date} + 21)"),
        Form("date_trunc('{unit}', {date})", "date(date_trunc('{unit}', {date}))"),
    ],
    "unit": ["month", "week", "quarter"],
    "timestamp": [
        "cast({dt} AS timestamp)",
        "TIMESTAMP '2026-07-01 09:00:00'",
        "({timestamp} + INTERVAL '30' HOUR)",
        Form("date_parse({dt}, '%Y-%m-%d')", "strptime({dt}, '%Y-%m-%d')"),
        Form("parse_datetime({dt}, 'yyyy-MM-dd')", "strptime({dt}, '%Y-%m-%d')"),
        Form("({timestamp} AT TIME ZONE 'UTC')", "{timestamp}"),
    ],
    "day_text": [
        "cast({date} AS varchar)",
        Form("to_iso8601({date})", "cast({date} AS varchar)"),
        Form("date_format({timestamp}, '%Y-%m-%d')", "strftime({timestamp}, '%Y-%m-%d')"),
        Form("format_datetime({timestamp}, 'yyyy-MM-dd')", "strftime({timestamp}, '%Y-%m-%d')"),
    ],
}

RULES = QUERIES | EXPRESSIONS
