// What the pickers offer. The server has the last word on each.
export const statuses = ["open", "in_progress", "blocked", "deferred", "closed"];
export const types = ["task", "bug", "chore", "feature", "epic"];
export const priorities = ["Critical", "High", "Medium", "Low", "Backlog"];
export const artifacts = [
  "external_ref",
  "epic_branch",
  "test_spec",
  "feature_spec",
  "acceptance_doc",
  "planning_context",
] as const;

export const dependencyTypes: Record<string, { out: string; in: string }> = {
  blocks: { out: "Blocked by", in: "Blocks" },
  "waits-for": { out: "Waits for children of", in: "Children awaited by" },
  "conditional-blocks": { out: "Runs on failure of", in: "On failure, frees" },
  relates_to: { out: "Related to", in: "Related to" },
  "discovered-from": { out: "Discovered from", in: "Led to" },
  duplicates: { out: "Duplicates", in: "Duplicated by" },
  supersedes: { out: "Supersedes", in: "Superseded by" },
  "replies-to": { out: "Replies to", in: "Answered by" },
  "parent-child": { out: "Also a child of", in: "Also the parent of" },
};
