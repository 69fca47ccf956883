"""Control of one catalog."""

import contextlib
import dataclasses
import datetime
import heapq
import http.client
import json
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal
from urllib.parse import urlsplit

from botocore.config import Config

from gluepot import access, guard, moto_bridge, sandbox, spaces, sql_files
from gluepot.command import Command, options_of, target_of
from gluepot.errors import GluepotError
from gluepot.queries import Columns, Query, Rows, scripted_table
from gluepot.results import CrawlResult, DriftResult, LintResult, Manifest, RepairResult, Reply, warnings_of_crawl

DEFAULT_ACCOUNT = "123456789012"
DEFAULT_REGION = "us-east-1"
_ACCOUNT = re.compile("[0-9]{12}")

FaultKind = Literal[
    "THROTTLE", "INTERNAL_ERROR", "CONFLICT", "DELAY", "ERROR_AFTER_WRITE", "QUOTA_EXCEEDED", "HOLD_INDEX", "HOLD_CRAWL"
]


@dataclasses.dataclass(frozen=True)
class Call:
    """One entry of the request log.

    The members from `access` to `glue_would_scan` describe a GetPartitions page. Its `warnings` say how the filter may
    silently miss partitions, and a `next_page` does not repeat them.
    """

    operation: str
    outcome: str
    time: float
    millis: float
    database_name: str = ""
    table_name: str = ""
    expression: str = ""
    message: str = ""
    hint: str = ""
    access: str = ""
    index_name: str = ""
    examined: int = 0
    returned: int = 0
    glue_would_scan: bool = False
    account: str = DEFAULT_ACCOUNT
    region: str = DEFAULT_REGION
    warnings: tuple[str, ...] = ()
    next_page: bool = False
    left_out: int = 0  # The items that a listing hid from its caller.
    catalog_id: str = ""  # The other account, if the call was for its catalog.


@dataclasses.dataclass(frozen=True)
class Catalog:
    """The catalog of one account and region on a running server. A refusal raises GluepotError.

    With `sees_all_calls`, its request log is that of every catalog on the server.
    """

    url: str
    grpc_endpoint: str
    account: str = DEFAULT_ACCOUNT
    region: str = DEFAULT_REGION
    sees_all_calls: bool = False

    def __post_init__(self) -> None:
        if not _ACCOUNT.fullmatch(self.account):
            raise ValueError(f"The account {self.account!r} is not 12 digits.")

    def client(
        self,
        access_key: str | None = None,
        config: Config | None = None,
        *,
        service: Literal["glue", "lakeformation", "athena", "sts"] = "glue",
    ) -> Any:
        """A boto3 client. Its key may be a `role` or a `user`. Any other but 12 digits is of the default account."""
        direct = Config(proxies={}).merge(config or Config())
        return sandbox.pinned_client(self.url, self.region, access_key or self.account, direct, service=service)

    def role(self, name: str) -> str:
        """The ARN of a role of this account, which also serves as its access key."""
        return access.arn_of("role", name, self.account, self.region)

    def user(self, name: str) -> str:
        return access.arn_of("user", name, self.account, self.region)

    def why(
        self, principal: str, operation: str, database: str | None = None, table: str | None = None
    ) -> access.Access:
        """Whether a key or an ARN may make the call in this catalog, with each layer's reason. It runs nothing."""
        members = {"Operation": operation, "DatabaseName": database, "TableName": table}
        key = self._role_key_from_moto(principal) or principal
        return access.Access.of(self.call("ExplainAccess", Principal=key, **members))

    def activate(self, *, athena: Literal["gluepot", "moto"] = "gluepot") -> contextlib.AbstractContextManager[None]:
        """Within the block, AWS clients of this process and its children use this catalog, with dummy keys."""
        routing = guard.Routing(self._key_for, self._add_result_for, leaves_athena_to_moto=athena == "moto")
        return sandbox.redirect(self.url, self.grpc_endpoint, self.account, self.region, routing)

    def call(self, operation: str, **members: Any) -> dict[str, Any]:
        """Calls an operation of the service gluepot.v1.Admin. Members that are None are left out."""
        return self._post(f"Gluepot.{operation}", members)

    def reset(self) -> None:
        """Empties the catalog, and clears its faults, scripted results, queries and request log. Snapshots stay."""
        self.call("ResetCatalog")
        self.clear_calls()

    def save_snapshot(self, name: str, *, replace: bool = False) -> None:
        self.call("SaveSnapshot", Name=name, Replace=replace)

    def restore_snapshot(
        self, name: str, *, source_account: str | None = None, source_region: str | None = None
    ) -> None:
        """The source is the catalog that saved it, if that is not this one."""
        self.call("RestoreSnapshot", Name=name, SourceAccount=source_account, SourceRegion=source_region)

    def delete_snapshot(self, name: str) -> None:
        self.call("DeleteSnapshot", Name=name)

    def snapshots(self) -> list[str]:
        return [snapshot["Name"] for snapshot in self._list("Gluepot.ListSnapshots", "Snapshots")]

    def export(self, path: str | os.PathLike[str]) -> None:
        self._command().run("export", f"--output={os.fspath(path)}")

    def import_files(self, *paths: str | os.PathLike[str], replace: bool = False) -> None:
        """Each path is an export, which may be gzipped, a .sql file of Athena's DDL, or a folder of them."""
        self._command().run("import", *["--replace"] * replace, *map(os.path.abspath, paths))

    def sql(self, text: str, *, database: str | None = None) -> list[str]:
        """Runs statements of Athena's, and returns their rows, with tabs between the values and NULL as "NULL"."""
        reply = self.call("RunSql", Scripts=[{"Text": text}], DatabaseName=database)
        return [row for result in reply["Results"] for row in self._rows_of(result)]

    def add_query_result(
        self,
        pattern: str | re.Pattern[str],
        rows: Rows | None = None,
        *,
        columns: Columns | None = None,
        error: str | None = None,
        error_type: int | None = None,
        update_count: int | None = None,
        bytes_scanned: int | None = None,
        count: int | None = None,
    ) -> None:
        """Answers the next `count` Athena queries that contain `pattern`, or all of them. The newest match wins.

        Case and spacing are ignored. Give `rows`, an `error`, or for a write such as INSERT an `update_count`. Rows are
        dicts, or lists that go with `columns`: names, or a dict of names and types. None is NULL.
        """
        if isinstance(pattern, re.Pattern) and pattern.flags & re.VERBOSE:
            raise ValueError("The pattern cannot have the flag re.VERBOSE.")
        self.call(
            "AddQueryResult",
            Pattern=pattern if isinstance(pattern, str) else pattern.pattern,
            Regex=not isinstance(pattern, str),
            **({} if rows is None and columns is None else scripted_table(() if rows is None else rows, columns)),
            Error=error,
            ErrorType=error_type,
            UpdateCount=update_count,
            DataScannedInBytes=bytes_scanned,
            Count=count,
        )

    def clear_query_results(self) -> None:
        self.call("ClearQueryResults")

    def queries(self, *, allow_dropped: bool = False) -> list[Query]:
        """Every execution of Athena's since the last reset, DDL included, oldest first.

        Raises if the server has forgotten any, unless `allow_dropped`.
        """
        replies = [catalog.call("ListQueries") for catalog in self._watched()]
        if (dropped := sum(reply["Dropped"] for reply in replies)) and not allow_dropped:
            raise GluepotError(f"The server has forgotten {dropped} queries, to make room for later ones.")
        return list(heapq.merge(*(map(Query.of, reply["Queries"]) for reply in replies), key=lambda query: query.time))

    def explain_sql(self, query: str, *, database: str | None = None, parameters: Sequence[str] = ()) -> dict[str, Any]:
        """What an Athena query would read, as `gluepot explain --sql --format json` prints it."""
        return self.call("ExplainSql", Query=query, DatabaseName=database, Parameters=list(parameters))

    def explain_script(
        self, script: str | os.PathLike[str], *, database: str | None = None, parameters: Sequence[str] = ()
    ) -> list[dict[str, Any]]:
        """Explains a script's text, or the path of a file or a folder. Raises if a file cannot be read.

        Each statement has a "Place", and one of "Explanation", "PassedOver" and "Error".
        """
        scripts = [{"Text": script}] if isinstance(script, str) else sql_files.scripts_at(script)
        options = {"DatabaseName": database, "Parameters": list(parameters)}
        return [each for one in scripts for each in self.call("ExplainScript", Script=one, **options)["Statements"]]

    def crawl(self, name: str) -> CrawlResult:
        """Runs the crawler, after any crawl that is running already, and waits. Raises if it fails or is stopped."""
        self._need_data_files("crawl")
        return CrawlResult.of(json.loads(self._command().run("--format=json", "crawl", "--", name)))

    def repair(
        self,
        database: str,
        table: str,
        *,
        drop_missing: bool = False,
        allow_empty: bool = False,
        dry_run: bool = False,
    ) -> RepairResult:
        """Registers the table's folders, as MSCK REPAIR TABLE does. Raises if a partition's folder cannot be read."""
        self._need_data_files("repair")
        options = options_of(drop_missing=drop_missing, allow_empty=allow_empty, dry_run=dry_run)
        reply, failure = self._command().report("repair", target_of(database, table), *options)
        if failure:
            raise GluepotError(" ".join([failure, *(each["Error"] for each in reply["Unreadable"])]))
        return RepairResult.of(reply)

    def manifest(
        self,
        database: str,
        table: str,
        *,
        where: str | None = None,
        registered: bool = False,
        now: datetime.date | None = None,
    ) -> Manifest:
        """The files that a query with that partition filter would read."""
        self._need_data_files("manifest")
        options = options_of(where=where, registered=registered, now=now)
        # The command fails for no files.
        reply, _ = self._command().report("manifest", target_of(database, table), *options)
        return Manifest.of(reply)

    def lint(self, database: str, table: str | None = None, *, now: datetime.date | None = None) -> LintResult:
        """What makes queries fail, or go silently slow or wrong, on the table or on any of the database."""
        self._need_data_files("lint")
        reply, failure = self._command().report("lint", target_of(database, table), *options_of(now=now))
        return LintResult.of(reply, table, failure)

    def drift(
        self,
        database: str,
        table: str | None = None,
        *,
        files: bool = False,
        require: Sequence[str] = (),
        where: str | None = None,
        registered: bool = False,
        now: datetime.date | None = None,
    ) -> DriftResult:
        """Compares the partitions, and with `files` every file too, with the table or with each of the database."""
        if files:
            self._need_data_files("drift(files=True)")
        required = require if isinstance(require, str) else ",".join(require)
        options = options_of(files=files, require=required, where=where, registered=registered, now=now)
        reply, failure = self._command().report("drift", target_of(database, table), *options)
        return DriftResult.of(reply, table, failure)

    def add_fault(
        self,
        kind: FaultKind,
        *,
        operation: str | None = None,
        database: str | None = None,
        table: str | None = None,
        count: int | None = None,
        share: float | None = None,
        seed: int | None = None,
        delay_millis: int | None = None,
    ) -> None:
        """Strikes the next `count` calls that match, or a seeded `share` of them."""
        self.call(
            "AddFault",
            Kind=kind,
            Operation=operation,
            DatabaseName=database,
            TableName=table,
            Count=count,
            Share=share,
            Seed=seed,
            DelayMillis=delay_millis,
        )

    def faults(self) -> list[dict[str, Any]]:
        return list(self._list("Gluepot.ListFaults", "Faults"))

    def clear_faults(self) -> None:
        self.call("ClearFaults")

    def set_awkward(self, enabled: bool = True, *, seed: int | None = None) -> None:
        """Has the catalog do all that Glue may do and clients forget, such as sending empty pages."""
        self.call("SetAwkward", Enabled=enabled, Seed=seed)

    def calls(self, *, allow_dropped: bool = False, athena: bool = False) -> list[Call]:
        """Every call of Glue's and Lake Formation's since the log was cleared, oldest first.

        With `athena`, Athena's own calls are among them, under names such as `athena:GetDatabase`. Each comes after the
        Glue calls that it made.

        Raises if the bounded log has dropped any, since an assertion about the rest would prove nothing. With
        `allow_dropped` it returns the rest.
        """
        logs = (catalog._own_calls(allow_dropped) for catalog in self._watched())
        calls = heapq.merge(*logs, key=lambda call: call.time)
        return [call for call in calls if athena or not call.operation.startswith("athena:")]

    def full_scans(self) -> list[Call]:
        """The calls that Glue would answer by scanning the whole table."""
        return [call for call in self.calls() if call.glue_would_scan]

    def warnings(self, *, allow_dropped: bool = False) -> list[str]:
        """The warnings about the filters of `calls`, and the findings of the crawls that they started, once each."""
        calls = self.calls(allow_dropped=allow_dropped)
        lines = [
            f"{call.database_name}.{call.table_name} where {call.expression}: {warning}"
            for call in calls
            for warning in call.warnings
        ]
        first_starts: dict[tuple[str, str], float] = {}
        for call in calls:
            if call.operation == "StartCrawler":
                first_starts.setdefault((call.account, call.region), call.time)
        for name, time in first_starts.items():
            for report in Catalog(self.url, self.grpc_endpoint, *name)._crawls_since(time):
                lines += warnings_of_crawl(report)
        return list(dict.fromkeys(lines))

    def clear_calls(self) -> None:
        for catalog in self._watched():
            catalog.call("ClearRequestLog")

    def _key_for(self, access_key: str) -> str:
        """The key that brings a call to the right catalog while this one is active.

        The server takes any key but an account's, such as moto's FOOBARKEY, to be of the default account.
        """
        if _ACCOUNT.fullmatch(access_key) or access_key.startswith(access.SELF_DESCRIBING_KEYS):
            return access_key
        if role_key := self._role_key_from_moto(access_key):
            return role_key
        in_moto = moto_bridge.account_of(access_key) if moto_bridge.is_mocking() else DEFAULT_ACCOUNT
        account = self.account if in_moto == DEFAULT_ACCOUNT else in_moto
        return access_key if account == DEFAULT_ACCOUNT or self._has_policy(access_key) else account

    def _role_key_from_moto(self, access_key: str) -> str | None:
        """For a key that moto's STS gave, unless the test has attached something to that very key."""
        role = moto_bridge.assumed_role(access_key)
        if not role or self._has_policy(access_key):
            return None
        if role.policy:
            raise GluepotError(
                f"{role.role_arn} was assumed in moto with a session's Policy, which gluepot cannot enforce.",
                hint="Leave it out, and give the role its policy with `gluepot_server.set_policy`.",
            )
        return f"{role.role_arn}:{role.session_name}"

    def _add_result_for(self, access_key: str, region: str, members: dict[str, Any]) -> None:
        dataclasses.replace(self, region=region)._post("Gluepot.AddQueryResult", members, access_key or DEFAULT_ACCOUNT)

    def _rows_of(self, result: Reply) -> Iterator[str]:
        yield from result["Rows"]
        if "QueryExecutionId" in result and "UpdateCount" not in result:
            for row in self._list("Gluepot.ReadQueryRows", "Rows", QueryExecutionId=result["QueryExecutionId"]):
                yield "\t".join(value.get("VarCharValue", "NULL") for value in row["Data"])

    def _has_policy(self, access_key: str) -> bool:
        return any(policy["AccessKey"] == access_key for policy in self._list("Gluepot.ListAccessPolicies", "Policies"))

    def _watched(self) -> list["Catalog"]:
        names = {(self.account, self.region)}
        if self.sees_all_calls:
            called = self.call("GetRequestLog", MaxResults=1, ListCatalogs=True).get("Catalogs", [])
            names |= {(name["Account"], name["Region"]) for name in called}
        return [Catalog(self.url, self.grpc_endpoint, *name) for name in sorted(names)]

    def _own_calls(self, allow_dropped: bool) -> list[Call]:
        log = self.call("GetRequestLog")
        if log.get("Dropped") and not allow_dropped:
            raise GluepotError(f"The request log has dropped {log['Dropped']} calls.", hint="Clear it more often.")
        members = {field.name.title().replace("_", ""): field.name for field in dataclasses.fields(Call)}
        entries = (
            entry | {"Account": self.account, "Region": self.region, "Warnings": tuple(entry.get("Warnings", ()))}
            for entry in log["Calls"]
        )
        return [Call(**{members[name]: entry[name] for name in members.keys() & entry}) for entry in entries]

    def _crawls_since(self, time: float) -> Iterator[Reply]:
        """Their reports, crawler by crawler, and the oldest first."""
        millis = int(time * 1000) - 1  # Either time may have been rounded.
        since = {"FieldName": "START_TIME", "FilterOperator": "GE", "FieldValue": str(millis)}
        for name in self._list("AWSGlue.ListCrawlers", "CrawlerNames"):
            for crawl in reversed(list(self._list("AWSGlue.ListCrawls", "Crawls", CrawlerName=name, Filters=[since]))):
                yield self.call("GetCrawlReport", CrawlerName=name, CrawlId=crawl["CrawlId"])

    def _post(self, target: str, members: dict[str, Any], access_key: str = "") -> Reply:
        """A Glue call made so stays out of the request log, and meets no fault."""
        key = access_key or self.account
        headers = {
            "X-Amz-Target": target,
            "Authorization": f"AWS4-HMAC-SHA256 Credential={key}/20000101/{self.region}/glue/aws4_request",
        }
        if target.startswith("AWSGlue."):
            headers["X-Gluepot-Observer"] = "true"
        body = json.dumps({name: value for name, value in members.items() if value is not None})
        address = urlsplit(self.url)
        with contextlib.closing(http.client.HTTPConnection(address.netloc)) as connection:
            connection.request("POST", address.path or "/", body.encode(), headers)
            response = connection.getresponse()
            reply: Reply = json.load(response)
        if response.status != http.HTTPStatus.OK:
            raise GluepotError(reply.get("Message") or reply.get("message", ""), reply["__type"], reply.get("Hint", ""))
        return reply

    def _list(self, target: str, member: str, **members: Any) -> Iterator[Any]:
        token = None
        while True:
            page = self._post(target, members | {"NextToken": token})
            yield from page[member]
            if not (token := page.get("NextToken")):
                return

    def _need_data_files(self, method: str) -> None:
        """A space's report would lack the findings about files, and a test might take that for their absence."""
        if spaces.is_space(self.url):
            raise GluepotError(
                f"`{method}` cannot run: a space, which --gluepot-url uses, has no access to data files.",
                hint="Run this test on a server of its own, as pytest does by default.",
            )

    def _command(self) -> Command:
        return Command(self.grpc_endpoint, self.account, self.region)
