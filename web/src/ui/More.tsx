import { number } from "../state/format";

/** Lengthens a list. left is unknown for one whose end has not been reached. */
export function More({ left, onClick }: { left?: number; onClick: () => void }) {
  if (left !== undefined && left <= 0) return null;
  return (
    <button type="button" class="button quiet more" onClick={onClick}>
      Show more{left !== undefined && <span class="count">{number(left)}</span>}
    </button>
  );
}
