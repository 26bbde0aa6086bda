import { computed } from "@preact/signals";
import type { Criteria } from "../api/types";
import { freshHref, query, type View } from "./route";

export interface Filter {
  label: string;
  takes: "flag" | "one" | "many";
  from?: "status" | "type" | "priority" | "label" | "assignee" | "issue" | "age";
}

/** The type holds this table to the filters that cr has. */
const filters = {
  status: { label: "Status", takes: "many", from: "status" },
  priority: { label: "Priority", takes: "many", from: "priority" },
  assignee: { label: "Assignee", takes: "many", from: "assignee" },
  unassigned: { label: "Unassigned", takes: "flag" },
  label: { label: "Label", takes: "many", from: "label" },
  any_label: { label: "Any label of", takes: "many", from: "label" },
  no_label: { label: "Without label", takes: "many", from: "label" },
  type: { label: "Type", takes: "many", from: "type" },
  no_type: { label: "Without type", takes: "many", from: "type" },
  epic: { label: "Epic", takes: "one", from: "issue" },
  parent: { label: "Parent", takes: "one", from: "issue" },
  updated_since: { label: "Updated since", takes: "one", from: "age" },
  closed_since: { label: "Closed since", takes: "one", from: "age" },
  idle: { label: "Idle for", takes: "one", from: "age" },
  overdue: { label: "Overdue", takes: "flag" },
  external_ref: { label: "External ref", takes: "many" },
} satisfies Record<keyof Criteria, Filter>;

export const filterList = Object.entries(filters) as [keyof Criteria, Filter][];

/** The filters in the address. The server checks their values. */
export const criteria = computed<Criteria>(() =>
  Object.fromEntries(
    filterList
      .filter(([name]) => query.value.has(name))
      .map(([name, { takes }]) => [name, { flag: true, one: query.value.get(name), many: query.value.getAll(name) }[takes]]),
  ),
);

export const searched = computed(() => query.value.get("q") ?? "");

/** The filters with the search, for the views that list issues. */
export const chosen = computed(() => ({
  ...criteria.value,
  ...(searched.value.trim() && { words: [searched.value] }),
  ...(query.value.has("no_epic") && { no_epic: true }),
}));

export const isFiltered = computed(() => Object.keys(chosen.value).length > 0);

/** The params that go along from one view to the next. */
export const sharedParams = [...Object.keys(filters), "q", "no_epic"];

export const viewHref = (to: View) =>
  freshHref(to, Object.fromEntries(sharedParams.map((name) => [name, query.value.getAll(name)])));
