import { summarize } from "../state/entry";
import { stored } from "../state/stored";
import { announce, complain } from "../state/toasts";
import { refresh } from "./feed";
import { asFailure, send, unreachable } from "./rpc";
import type { Method, Params } from "./types";
import { warnings } from "./warnings";

/** The writes of this tab, the latest last. */
const written = stored<string[]>("written", []);

/** A write whose answer was lost. Tried again, it goes under the same id, so it happens once. */
const inDoubt = stored<{ call: string; id: string } | null>("doubt", null);

async function once<M extends Method>(method: M, params: Params<M>) {
  const call = JSON.stringify([method, params]);
  const id = inDoubt.value?.call === call ? inDoubt.value.id : crypto.randomUUID();
  inDoubt.value = null;
  try {
    const reply = await send(method, { ...params, request_id: id });
    refresh();
    return reply;
  } catch (error) {
    if (asFailure(error).kind === unreachable) inDoubt.value = { call, id };
    throw error;
  }
}

let previous: Promise<unknown> = Promise.resolve();

/** An undo that is asked for while a write is on its way is meant for that write, and not for the one before. */
function inTurn<T>(action: () => Promise<T>) {
  const result = previous.then(action);
  previous = result.catch(() => "its own caller is told");
  return result;
}

/** Makes a write, and offers to undo it. It throws a Failure, for the caller to show where the user is looking. */
export function write<M extends Method>(method: M, params: Params<M>) {
  return inTurn(() => makeWrite(method, params));
}

async function makeWrite<M extends Method>(method: M, params: Params<M>) {
  const { result, meta } = await once(method, params);
  const entry = meta?.entry;
  if (entry) {
    written.value = [...written.value.slice(-99), entry.op];
    // What is wrong with the whole project has its banner already.
    const notes = meta.warnings
      ?.map(({ message }) => message)
      .filter((note) => !warnings.value.some(({ message }) => message === note));
    announce(summarize(entry), { label: "Undo", run: () => attempt(undo(entry.op)) }, notes);
  }
  return result;
}

/** Takes back a write: by default, this tab's last. */
export const undo = (op?: string) => inTurn(() => takeBack(op));

async function takeBack(op = written.value.at(-1)) {
  if (!op) return announce("Nothing to undo");
  written.value = written.value.filter((other) => other !== op);
  try {
    const { result } = await once("undo", { op });
    announce(`Undone. ${summarize(result)}`, { label: "Redo", run: () => attempt(write("undo", { op: result.op })) });
  } catch (error) {
    if (asFailure(error).kind === unreachable) written.value = [...written.value, op];
    throw error;
  }
}

/** Shows the failure of an action that has no form of its own to show it in. */
export const attempt = (action: unknown) => void Promise.resolve(action).catch((error) => complain(asFailure(error)));
