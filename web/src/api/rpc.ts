import { authorization } from "./token";
import type { Entry, Fault, Method, Params, Result } from "./types";

/** A call that was refused, or that did not get through. */
export class Failure extends Error {
  readonly kind: string;
  readonly hint: string;

  constructor({ kind, message, hint }: Fault) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }
}

/** The kind of a Failure that never reached the server, or whose answer never came back. */
export const unreachable = "unreachable";

export const asFailure = (error: unknown) =>
  error instanceof Failure ? error : new Failure({ kind: "failed", message: String(error), hint: "" });

export interface Warning {
  message: string;
  hint?: string;
}

interface Reply<M extends Method> {
  result: Result<M>;
  /** An error from before JSON-RPC, such as a missing token, is the fault itself. */
  error?: Fault | { data: Fault };
  meta?: { warnings?: Warning[]; entry?: Entry };
}

export async function send<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
  let reply: Reply<M>;
  try {
    const response = await fetch("/rpc", {
      method: "POST",
      headers: { ...authorization(), "Content-Type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params, meta: { log: true } }),
      signal: AbortSignal.timeout(60_000),
    });
    reply = await response.json();
  } catch {
    throw new Failure({
      kind: unreachable,
      message: "the board's server does not answer",
      hint: "start it again with: cr board",
    });
  }
  if (reply.error) throw new Failure("data" in reply.error ? reply.error.data : reply.error);
  return reply;
}

export const call = async <M extends Method>(method: M, params: Params<M>) => (await send(method, params)).result;

/** show answers with one issue for an id, and with a list for ids. This always gives a list. */
export const show = async (params: Params<"show">) => [await call("show", params)].flat();
