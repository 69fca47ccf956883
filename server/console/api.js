// Calls the server as any other client does, over Glue's JSON protocol.

/** @typedef {Record<string, any>} Json A message, with the member names of the .proto files. */

export class Refusal extends Error {
  /** @param {Json} reply */
  constructor(reply) {
    super(reply.Message ?? reply.message ?? "");
    this.name = reply.__type;
    /** @type {string} */
    this.hint = reply.Hint ?? "";
  }
}

/** No whole answer came, so the server may or may not have acted. */
export class NoAnswer extends Error {}

/** @param {Error} error @returns {never} */
function noAnswer(error) {
  throw new NoAnswer(error.message);
}

/**
 * For a promise's `catch`: handles a Refusal, and throws any other error again.
 * @template Value
 * @param {(refusal: Refusal) => Value} handle @param {string} [name] Only the refusals of this name are handled.
 * @returns {(error: unknown) => Value}
 */
export const onRefusal = (handle, name) => (error) => {
  if (error instanceof Refusal && (!name || error.name === name)) return handle(error);
  throw error;
};

/** The calls of one view to one catalog. They end when the user leaves the view. */
export class Api {
  /** @param {import("./route.js").Catalog} catalog @param {AbortSignal} signal @param {string} key Who calls. */
  constructor({ account, region }, signal, key = encodeURIComponent(account)) {
    this.scope = `${key}/20000101/${encodeURIComponent(region)}`;
    this.signal = signal;
  }

  /** @param {string} target Such as AWSGlue.GetTable. @param {Json} request @returns {Promise<Json>} */
  async call(target, request = {}) {
    // Lake Formation's protocol has the operation in the path.
    const [, path = ""] = target.split("LakeFormation.");
    const headers = {
      "Content-Type": "application/x-amz-json-1.1",
      "X-Amz-Target": target,
      "X-Gluepot-Observer": "true", // Neither logged nor struck by faults.
      Authorization: `AWS4-HMAC-SHA256 Credential=${this.scope}/${path ? "lakeformation" : "glue"}/aws4_request`,
    };
    const response = await fetch(`/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
      signal: this.signal,
    }).catch(noAnswer);
    const reply = await response.json().catch(noAnswer);
    if (!response.ok) throw new Refusal({ __type: response.headers.get("X-Amzn-ErrorType"), ...reply });
    return reply;
  }

  /**
   * The items of a listing, fetched as they are asked for. The server's pages may be short or empty.
   * @param {string} target @param {Json} request @param {string} member @returns {AsyncGenerator<Json>}
   */
  async *list(target, request, member) {
    let token = request.NextToken;
    do {
      const reply = await this.call(target, { ...request, NextToken: token });
      yield* reply[member] ?? [];
      token = reply.NextToken;
    } while (token);
  }

  /** @param {string} target @param {Json} request @param {string} member */
  async all(target, request, member) {
    const items = [];
    for await (const item of this.list(target, request, member)) items.push(item);
    return items;
  }

  /** On the host that reached this page, since the server may have bound all of its addresses. */
  async grpcEndpoint() {
    const response = await fetch("/health", { signal: this.signal }).catch(noAnswer);
    const { GrpcEndpoint: bound } = await response.json();
    return location.hostname + bound.slice(bound.lastIndexOf(":"));
  }
}
