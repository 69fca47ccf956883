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

/** The calls of one view to one catalog. They end when the user leaves the view. */
export class Api {
  /** @param {{account: string, region: string}} catalog @param {AbortSignal} signal */
  constructor({ account, region }, signal) {
    const [key, scope] = [account, region].map(encodeURIComponent);
    this.credential = `${key}/20000101/${scope}/glue/aws4_request`;
    this.signal = signal;
  }

  /** @param {string} target Such as AWSGlue.GetTable. @param {Json} request @returns {Promise<Json>} */
  async call(target, request = {}) {
    const headers = {
      "Content-Type": "application/x-amz-json-1.1",
      "X-Amz-Target": target,
      "X-Gluepot-Observer": "true", // Neither logged nor struck by faults.
      Authorization: `AWS4-HMAC-SHA256 Credential=${this.credential}`,
    };
    const response = await fetch("/", { method: "POST", headers, body: JSON.stringify(request), signal: this.signal });
    const reply = await response.json();
    if (!response.ok) throw new Refusal(reply);
    return reply;
  }

  /**
   * Up to `size` items of a listing, and the token for the rest. The server's pages may be short or empty.
   * @param {string} target @param {Json} request @param {string} member @param {number} size
   * @returns {Promise<{items: Json[], next?: string}>}
   */
  async page(target, request, member, size) {
    /** @type {Json[]} */
    const items = [];
    let next = request.NextToken;
    do {
      const reply = await this.call(target, { ...request, MaxResults: size - items.length, NextToken: next });
      items.push(...(reply[member] ?? []));
      next = reply.NextToken;
    } while (next && items.length < size);
    return { items, next };
  }

  /** @param {string} target @param {Json} request @param {string} member @returns {Promise<Json[]>} */
  async all(target, request, member) {
    const reply = await this.call(target, request);
    const rest = reply.NextToken ? await this.all(target, { ...request, NextToken: reply.NextToken }, member) : [];
    return [...(reply[member] ?? []), ...rest];
  }
}
