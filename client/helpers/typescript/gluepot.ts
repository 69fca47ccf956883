import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { GlueClient } from "@aws-sdk/client-glue";

/**
 * Starts the gluepot-server on the PATH, in memory, on free loopback ports and with any further flags.
 * It ends with this process or at `stop`, which prints its log, with the cause of each refusal.
 */
export async function startGluepot(...flags: string[]) {
  // The user's own settings would change the server's address or data.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GLUEPOT_")));
  const privateFlags = ["--in-memory", "--http-port=0", "--grpc-port=0", "--stop-with-stdin"];
  const server = spawn("gluepot-server", [...privateFlags, ...flags], { env });
  await once(server, "spawn");
  const log = text(server.stderr);
  const stopAndReadLog = () => {
    server.stdin.destroy();
    return log;
  };

  const firstLine = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const url = /^gluepot ready: (\S+)/.exec(firstLine.value ?? "")?.[1];
  if (!url) throw new Error(`gluepot-server did not start: ${await stopAndReadLog()}`);
  const glue = new GlueClient({
    endpoint: url,
    region: "us-east-1",
    credentials: { accessKeyId: "dummy", secretAccessKey: "dummy" },
    defaultsMode: "standard", // The mode "auto" would ask EC2's metadata service.
  });
  const stop = async () => {
    glue.destroy();
    process.stderr.write(await stopAndReadLog());
  };
  return { url, glue, stop };
}
