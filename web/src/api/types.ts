import type { API, Row as WholeRow } from "./schema.gen";

export type { Change, Detail, Error as Fault } from "./schema.gen";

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
