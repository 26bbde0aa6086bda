export const stages = ["ready", "in_progress", "in_review", "blocked", "done"];

/** The height of a card with the gap under it. board.css agrees. */
export const cardHeight = 98;
