import { signal } from "@preact/signals";
import { call, Failure } from "../../api/rpc";
import { attempt } from "../../api/write";
import { setStatus, update } from "../../edit/actions";
import { editable, project } from "../../state/project";
import { pointed, selection } from "../../state/selection";
import { stages } from "./stages";

export interface Held {
  id: string;
  stage: string;
  epic: string;
}

export const dragged = signal<Held | null>(null);

/** The card that a key has moved, which takes the focus where it arrives. */
export const followed = { id: "", stage: "" };

/** The cell that a card is over. */
const over = signal<string | null>(null);

const statusFor = (stage: string) => project.value?.moves[stage];

const refusal = (message: string, hint = "") => new Failure({ kind: "refused", message, hint });

/** Moves a card, and the selection if it is part of that. epic is set if the place is in a lane. */
async function move(card: Held, stage: string, epic = card.epic) {
  const ids = selection.value.has(card.id) ? [...selection.value] : [card.id];
  const status = statusFor(stage);
  if (stage !== card.stage) {
    if (!status)
      throw refusal("an issue is in review while its review is due", "it gets there when its agent ends the phase before");
    await setStatus(ids, status);
  }
  if (epic !== card.epic) await update(ids, { parent: epic });
  const [issue] = stage === "ready" ? [await call("show", { id: card.id, fields: ["not_ready"] })].flat() : [];
  if (issue?.not_ready) throw refusal(`${card.id} is open, but not ready: ${issue.not_ready}`);
}

/** Moves the card under the cursor to the next column that takes one. */
export function shift(step: 1 | -1) {
  const id = pointed.value ?? "";
  const stage = document.querySelector<HTMLElement>(`.card[data-id="${CSS.escape(id)}"]`)?.dataset.stage;
  if (!stage) return;
  const order = step === 1 ? stages : stages.toReversed();
  const next = order.slice(order.indexOf(stage) + 1).find(statusFor);
  if (!next) return;
  Object.assign(followed, { id, stage: next });
  return move({ id, stage, epic: "" }, next).catch((error) => {
    followed.id = "";
    throw error;
  });
}

export function endDrag() {
  dragged.value = null;
  over.value = null;
}

/** The props of an element that cards can be dropped on. */
export function dropTarget(stage: string, epic?: string) {
  const cell = JSON.stringify([stage, epic]);
  const accept = (event: DragEvent) => {
    if (!dragged.value || !editable.value) return;
    event.preventDefault();
    over.value = cell;
  };
  return {
    "data-over": over.value === cell,
    onDragEnter: accept,
    onDragOver: accept,
    onDrop: (event: DragEvent) => {
      event.preventDefault();
      if (dragged.value) attempt(move(dragged.value, stage, epic));
      endDrag();
    },
  };
}
