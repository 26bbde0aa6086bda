import type { Edit, Entry } from "../api/types";
import { count, date, words } from "./format";

const brief = (text: string) => (text.length > 90 ? `${text.slice(0, 89)}…` : text).replace(/\s+/g, " ");

const prose = ["description", "user_story", "acceptance_criteria", "deliverables", "design", "notes"];

/** Says what one edit did, to follow the name of whoever made it. */
function describe({ field, old, new: now }: Edit): string {
  const name = words(field);
  switch (field) {
    case "issue":
      return now;
    case "comment":
      return now ? `commented “${brief(now.trim().replace(/\n[\s\S]*/, " …"))}”` : "took back a comment";
    case "phase":
      if (!now) return `took back ${brief(old)}`;
      return brief(now.replace(/^(\S+) (started|completed|failed)/, "$2 $1").replace(": needs_changes", ": needs changes"));
    case "gate":
      return now ? `ran the gate, ${brief(now)}` : "took back a try of the gate";
    case "label":
    case "dependency":
    case "memory":
      return now ? `added ${name} ${brief(now)}` : `removed ${name} ${brief(old)}`;
    case "status":
      return now === "closed" ? now : now === "tombstone" ? "deleted" : `${words(old)} → ${words(now)}`;
    case "priority":
    case "issue_type":
      return `${old} → ${now}`;
    case "assignee":
      return now ? `assigned ${now}` : `unassigned ${old}`;
    case "claim":
      return now ? "took the claim" : "ended the claim";
    case "close_reason":
    case "stuck":
      if (now) return `“${brief(now)}”`;
      break;
    case "due_at":
    case "defer_until":
      if (now) return `${field === "due_at" ? "due" : "deferred until"} ${date(now)}`;
  }
  if (!now) return `cleared ${name}`;
  if (prose.includes(field)) return `edited ${name}`;
  return old ? `changed ${name} ${brief(old)} → ${brief(now)}` : `set ${name} ${brief(now)}`;
}

export function describeAll(edits: Edit[], actor: string) {
  const status = edits.find(({ field }) => field === "status")?.new;
  const claimed = status === "in_progress" && edits.some((edit) => edit.field === "assignee" && edit.new === actor);
  // What a new issue starts with, and what a change of status takes along, go without saying.
  const isImplied = ({ field, old, new: now }: Edit) =>
    edits.some((other) => other.field === "issue")
      ? field !== "issue"
      : status && (field === "assignee" ? claimed || (old === actor && !now) : !now && ["stuck", "close_reason"].includes(field));
  return edits
    .filter((edit) => !isImplied(edit))
    .map((edit) => (claimed && edit.field === "status" ? "claimed" : describe(edit)))
    .join(", ");
}

export function summarize({ issues, actor }: Entry): string {
  const [first] = issues;
  if (issues.length > 1) return `Changed ${count(issues.length, "issue")}`;
  return first?.changes.length ? `${first.id}: ${describeAll(first.changes, actor)}` : "Nothing changed";
}
