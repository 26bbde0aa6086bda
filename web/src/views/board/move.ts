import { signal } from "@preact/signals";
import { Failure, show } from "../../api/rpc";
import { attempt } from "../../api/write";
import { setStatus, update } from "../../edit/actions";
import { editable, project } from "../../state/project";
import { pointed, selection } from "../../state/selection";
import { stagesAfter } from "./stages";

interface Held {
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
  const status = stage === card.stage ? undefined : statusFor(stage);
  if (!status && stage !== card.stage)
    throw refusal("an issue is in review while its review is due", "it gets there when its agent ends the phase before");
  // It is one write, so that it is refused or taken back as a whole.
  if (epic !== card.epic) await update(ids, { parent: epic, status });
  else if (status) await setStatus(ids, status);
  const [issue] = stage === "ready" ? await show({ id: card.id, fields: ["not_ready"] }) : [];
  if (issue?.not_ready) throw refusal(`${card.id} is open, but not ready: ${issue.not_ready}`);
}

/** Moves the card under the cursor to the next column that takes one, and one that is done back to the start. */
export function shift(step: 1 | -1) {
  const id = pointed.value ?? "";
  const stage = document.querySelector<HTMLElement>(`.card[data-id="${CSS.escape(id)}"]`)?.dataset.stage;
  if (!stage) return;
  const next = stage === "done" && step === -1 ? "ready" : stagesAfter(stage, step).find(statusFor);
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
