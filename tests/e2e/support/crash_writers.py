"""Writers that know what a crash may leave. Each owns a part of the catalog, and makes one call at a time."""

import http.client
import itertools
import threading

from shapes import columns

LARGE = {"DatabaseName": "db", "TableName": "large"}
KEYS = columns("owner:string", "n:int")
INDEX = {"IndexName": "by_n", "Keys": ["n"]}


class Writer:
    """A subclass has read(glue), which returns the state of its part, and step(glue), which calls `write`."""

    def __init__(self, random):
        self.random = random
        self.acknowledged = 0
        self.state = self.if_applied = None

    def write(self, glue, new_state, operation, **request):
        self.if_applied = new_state
        glue(operation, **request)
        self.state = new_state
        self.acknowledged += 1

    def run_until_crash(self, glue):
        try:
            while True:
                self.step(glue)
        except (ConnectionError, http.client.IncompleteRead):
            return

    def start(self, glue):
        self.state = self.if_applied = self.read(glue)

    def verify(self, glue):
        """The call that was under way is there whole or not at all, and every earlier one is there."""
        found = self.read(glue)
        assert found in (self.state, self.if_applied), (type(self).__name__, found, self.state, self.if_applied)
        self.state = self.if_applied = found


class BatchWriter(Writer):
    """Creates, updates and deletes partitions of the large table. The state maps each to the call that wrote it."""

    def __init__(self, random, owner):
        super().__init__(random)
        self.owner = owner
        self.stamps = itertools.count()

    def read(self, glue):
        pages = glue.pages(**LARGE, Expression=f"owner = '{self.owner}'")
        return {row["Values"][1]: row["Parameters"]["stamp"] for page in pages for row in page}

    def step(self, glue):
        stamp = str(next(self.stamps))
        action = self.random.choice(["create", "update", "delete"]) if len(self.state) >= 25 else "create"
        absent = [n for n in map(str, range(200)) if n not in self.state]
        if len(absent) < 25:
            action = "delete"
        chosen = self.random.sample(absent if action == "create" else list(self.state), 25)
        inputs = [{"Values": [self.owner, n], "Parameters": {"stamp": stamp}} for n in chosen]
        stamped = self.state | dict.fromkeys(chosen, stamp)
        if action == "create":
            self.write(glue, stamped, "BatchCreatePartition", **LARGE, PartitionInputList=inputs)
        elif action == "update":
            entries = [{"PartitionValueList": row["Values"], "PartitionInput": row} for row in inputs]
            self.write(glue, stamped, "BatchUpdatePartition", **LARGE, Entries=entries)
        else:
            rest = {n: stamp for n, stamp in self.state.items() if n not in chosen}
            keys = [{"Values": row["Values"]} for row in inputs]
            self.write(glue, rest, "BatchDeletePartition", **LARGE, PartitionsToDelete=keys)


class TableUpdater(Writer):
    """The state is the id and description of the table's last two versions."""

    def read(self, glue):
        versions = glue("GetTableVersions", DatabaseName="db", TableName="updated", MaxResults=2)["TableVersions"]
        return [(int(version["VersionId"]), version["Table"].get("Description")) for version in versions]

    def step(self, glue):
        current = self.state[0]
        description = str(self.random.random())
        request = {"TableInput": {"Name": "updated", "Description": description}, "VersionId": str(current[0])}
        self.write(glue, [(current[0] + 1, description), current], "UpdateTable", DatabaseName="db", **request)


class Dropper(Writer):
    """Fills a table and drops it or its database. The state is what is missing, or the number of partitions."""

    TABLE = {"DatabaseName": "scratch", "TableName": "t"}

    def read(self, glue):
        if not glue.unless("EntityNotFoundException", "GetDatabase", Name="scratch"):
            return "no database"
        if not glue.unless("EntityNotFoundException", "GetTable", DatabaseName="scratch", Name="t"):
            return "no table"
        return sum(map(len, glue.pages(**self.TABLE)))

    def step(self, glue):
        if self.state == "no database":
            self.write(glue, "no table", "CreateDatabase", DatabaseInput={"Name": "scratch"})
        elif self.state == "no table":
            table = {"TableInput": {"Name": "t", "PartitionKeys": KEYS}, "PartitionIndexes": [INDEX]}
            self.write(glue, 0, "CreateTable", DatabaseName="scratch", **table)
        elif self.random.random() < 0.85:  # So that drops come on both sides of the 512 keys of a range delete.
            inputs = [{"Values": ["a", str(self.state + n)]} for n in range(100)]
            self.write(glue, self.state + 100, "BatchCreatePartition", **self.TABLE, PartitionInputList=inputs)
        elif self.random.random() < 0.5:
            self.write(glue, "no table", "DeleteTable", DatabaseName="scratch", Name="t")
        else:
            self.write(glue, "no database", "DeleteDatabase", Name="scratch")


class Indexer(Writer):
    """Creates and deletes the large table's index. The state is its status once background work has ended."""

    def __init__(self, random):
        super().__init__(random)
        self.backfill_began = threading.Event()

    def read(self, glue):
        return glue.settled_index_status(LARGE)

    def step(self, glue):
        if self.state is None:
            self.write(glue, "ACTIVE", "CreatePartitionIndex", **LARGE, PartitionIndex=INDEX)
            self.backfill_began.set()
        else:
            self.write(glue, None, "DeletePartitionIndex", **LARGE, IndexName=INDEX["IndexName"])
        assert self.read(glue) == self.state
