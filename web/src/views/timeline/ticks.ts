import { day } from "../../state/format";

/** Names a time as finely as a range of this many milliseconds calls for. */
export function tickLabel(at: number, range: number) {
  if (range > 400 * 86_400_000) return new Date(at).toLocaleDateString(undefined, { month: "short", year: "numeric" });
  if (range > 3 * 86_400_000) return day(at);
  return new Date(at).toLocaleTimeString(undefined, { timeStyle: range > 600_000 ? "short" : "medium", hour12: false });
}
