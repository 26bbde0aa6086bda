export const stages = ["ready", "in_progress", "in_review", "blocked", "done"];

export function stagesAfter(stage: string, step: 1 | -1) {
  const order = step === 1 ? stages : stages.toReversed();
  return order.slice(order.indexOf(stage) + 1);
}

/** The height of a card with the gap under it. board.css agrees. */
export const cardHeight = 102;

export const whenEmpty: Record<string, string> = {
  ready: "Nothing can start now.",
  in_progress: "Nobody is at work.",
  in_review: "Work comes here while it waits for a verdict.",
  blocked: "Nothing is held up.",
  done: "Nothing is closed yet.",
};
