import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AlreadyExistsException,
  CreateDatabaseCommand,
  CreatePartitionCommand,
  CreateTableCommand,
  paginateGetPartitions,
} from "@aws-sdk/client-glue";
import { startGluepot } from "./gluepot.js";

test("adds each day once and finds it by filter", async (t) => {
  const { glue, stop } = await startGluepot();
  t.after(stop);
  const orders = { DatabaseName: "shop", TableName: "orders" };
  const addDay = (day: string) =>
    glue.send(new CreatePartitionCommand({ ...orders, PartitionInput: { Values: [day] } }));
  await glue.send(new CreateDatabaseCommand({ DatabaseInput: { Name: "shop" } }));
  const TableInput = { Name: "orders", PartitionKeys: [{ Name: "dt", Type: "date" }] };
  await glue.send(new CreateTableCommand({ DatabaseName: "shop", TableInput }));
  await addDay("2026-07-01");
  await addDay("2026-07-02");

  const found = [];
  for await (const page of paginateGetPartitions({ client: glue }, { ...orders, Expression: "dt > '2026-07-01'" })) {
    for (const partition of page.Partitions ?? []) found.push(partition.Values);
  }
  assert.deepEqual(found, [["2026-07-02"]]);

  await assert.rejects(addDay("2026-07-02"), AlreadyExistsException);
});
