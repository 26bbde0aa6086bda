import type { Edit, Entry } from "../api/types";
import { count, day, words } from "./format";

const brief = (text: string) => (text.length > 80 ? `${text.slice(0, 79)}…` : text).replace(/\s+/g, " ");

const prose = ["description", "user_story", "acceptance_criteria", "deliverables", "design", "notes"];

/** Says what one edit did, to follow the name of whoever made it. */
export function describe({ field, old, new: now }: Edit): string {
  const name = words(field);
  switch (field) {
    case "issue":
      return now;
    case "comment":
      return now ? `commented “${brief(now)}”` : "took back a comment";
    case "phase":
    case "gate":
      return (field === "gate" ? "gate " : "") + brief(now || `${old}, taken back`).replace("needs_changes", "needs changes");
    case "label":
    case "dependency":
    case "memory":
      return now ? `added ${name} ${brief(now)}` : `removed ${name} ${brief(old)}`;
    case "status":
      return { closed: "closed", tombstone: "deleted" }[now] ?? `${old ? `${words(old)} → ` : ""}${words(now)}`;
    case "priority":
    case "issue_type":
      return `${old} → ${now}`;
    case "claim":
      return now ? "took the claim" : "ended the claim";
    case "due_at":
    case "defer_until":
      if (now) return `${field === "due_at" ? "due" : "deferred until"} ${day(now)}`;
  }
  if (!now) return `cleared ${name}`;
  if (prose.includes(field)) return `edited ${name}`;
  return old ? `${name} ${brief(old)} → ${brief(now)}` : `${name} ${brief(now)}`;
}

/** The fields of a new issue go without saying. */
export const describeAll = (edits: Edit[]) =>
  (edits.some((edit) => edit.field === "issue") ? edits.filter((edit) => edit.field === "issue") : edits)
    .map(describe)
    .join(", ");

export function summarize({ issues }: Entry): string {
  const [first] = issues;
  if (!first) return "Nothing changed";
  if (issues.length > 1) return `Changed ${count(issues.length, "issue")}`;
  return `${first.id}: ${describeAll(first.changes)}`;
}
