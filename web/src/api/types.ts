import type { API, Detail as WholeDetail, Row as WholeRow } from "./schema.gen";

export type { Error as Fault } from "./schema.gen";

export type Method = keyof API["methods"];
export type Params<M extends Method> = API["methods"][M]["params"];
export type Result<M extends Method> = API["methods"][M]["result"];

export type Criteria = Omit<Params<"timeline">, "last">;
export type Entry = Result<"log">[number];
export type Edit = Entry["issues"][number]["changes"][number];

/** What a list needs of an issue. None of it makes the server decode an issue's text. */
export const rowFields = [
  "id",
  "title",
  "issue_type",
  "status",
  "stage",
  "priority",
  "labels",
  "assignee",
  "epic_ancestor",
  "updated_at",
  "due_at",
  "defer_until",
  "children_total",
  "children_closed",
  "blocked_by",
  "current_phase",
  "attempt",
  "last_verdict",
  "claim",
  "resolution",
  "stuck",
  "workflow",
  "usage",
  "level",
  "branches",
  "context",
] satisfies (keyof WholeRow)[];

export type Row = Pick<WholeRow, (typeof rowFields)[number]>;

/** What the panel needs of an issue. It leaves out the children, who may be very many and have a list of their own. */
export const detailFields = [
  ...([
    "id",
    "uid",
    "title",
    "issue_type",
    "status",
    "priority",
    "labels",
    "assignee",
    "parent",
    "updated_at",
    "closed_at",
  ] as const),
  ...(["description", "user_story", "acceptance_criteria", "deliverables", "design", "notes", "close_reason"] as const),
  ...(["external_ref", "epic_branch", "test_spec", "feature_spec", "acceptance_doc", "planning_context"] as const),
  ...(["due_at", "defer_until", "estimated_minutes", "children_total", "children_closed", "comments"] as const),
  ...(["ready", "not_ready", "blocked_by", "dependencies", "dependents", "claim", "resolution", "stuck", "usage"] as const),
  ...(["workflow", "current_phase", "attempt", "round", "last_failure", "work_ref"] as const),
  ...(["verify", "attempts", "max_attempts", "last_gate"] as const),
] satisfies (keyof WholeDetail)[];

export type Detail = Pick<WholeDetail, (typeof detailFields)[number]>;
