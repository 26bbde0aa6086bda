import { show } from "../api/rpc";
import type { Params } from "../api/types";
import { write } from "../api/write";
import { count, heading } from "../state/format";
import { type Choice, matching, pick } from "../state/picker";
import { type artifacts, dependencyTypes } from "../state/vocabulary";
import {
  assigneeOptions,
  dateOptions,
  issueOptions,
  labelOptions,
  orNone,
  parentOptions,
  priorityOptions,
  type Source,
  sourceOf,
  statusOptions,
  textOptions,
  typeOptions,
} from "./options";

/** Opens a picker that changes some issues. */
export type Action = (ids: string[], event?: Event) => void;

export const named = (ids: string[]) => (ids.length === 1 ? `${ids[0]}` : count(ids.length, "issue"));

/** The result of a write is not read, so the least of it is asked for. */
const fields = ["id"];

export const update = (ids: string[], change: Params<"update">) => write("update", { ids, fields, ...change });

export const setStatus = (ids: string[], status: string) =>
  status === "closed" ? write("close", { ids, fields }) : update(ids, { status });

export const retry = (ids: string[], note = "") => write("retry", { ids, fields, note });

export const reopen = (ids: string[]) => write("reopen", { ids, fields });

export const remove = (ids: string[]) => write("delete", { ids, fields });

type Shown = "status" | "priority" | "issue_type" | "assignee" | "labels" | "parent";

/** The values of a field that all the issues have. */
async function shared(ids: string[], field: Shown): Promise<string[]> {
  const issues = await show({ ids: ids.slice(0, 500), fields: [field] });
  const values = issues.map((issue) => [issue[field] ?? []].flat().map(String));
  return values[0]?.filter((value) => ids.length <= 500 && values.every((other) => other.includes(value))) ?? [];
}

function setter(
  title: string,
  source: Source,
  field: Shown | null,
  set: (ids: string[], value: string, had: boolean) => unknown,
): Action {
  return (ids, event) => {
    let options: Promise<Choice["options"]> | undefined;
    const load = async () => {
      const current = field ? await shared(ids, field) : [];
      return source((value) => set(ids, value, current.includes(value)), current);
    };
    const choose = async (typed: string) => {
      options ??= load();
      return (await options)(typed);
    };
    pick({ title: `${title} · ${named(ids)}`, options: choose }, event);
  };
}

const minutes = sourceOf(
  () => [15, 30, 60, 120, 480].map((n) => ({ value: String(n), label: `${n} minutes` })),
  (typed) => `${typed} minutes`,
);

export const pickStatus = setter("Status", statusOptions, "status", setStatus);
export const pickPriority = setter("Priority", priorityOptions, "priority", (ids, p) => update(ids, { priority: Number(p) }));
export const pickType = setter("Type", typeOptions, "issue_type", (ids, type) => update(ids, { type }));
export const pickAssignee = setter("Assignee", orNone(assigneeOptions, "Nobody"), "assignee", (ids, assignee) =>
  update(ids, { assignee }),
);
export const pickLabel = setter("Labels", labelOptions, "labels", (ids, label, had) =>
  update(ids, had ? { remove_label: [label] } : { add_label: [label] }),
);
export const pickParent = setter("Parent", orNone(parentOptions, "No parent"), "parent", (ids, parent) =>
  update(ids, { parent }),
);
export const pickDue = setter("Due date", dateOptions, null, (ids, due_at) => update(ids, { due_at }));
export const pickDefer = setter("Defer until", dateOptions, null, (ids, defer_until) => update(ids, { defer_until }));
export const pickBlocker = setter("Blocked by", issueOptions(), null, (ids, id) => update(ids, { depends_on: [id] }));
export const pickEstimate = setter("Estimate", orNone(minutes, "No estimate"), null, (ids, text) =>
  // The server reads a count from text, and takes "" for none.
  update(ids, { estimated_minutes: text as unknown as number }),
);

export const pickArtifact = (key: (typeof artifacts)[number]) =>
  setter(heading(key), orNone(textOptions, "None"), null, (ids, text) => update(ids, { [key]: text }));

export function pickDependency(id: string, event?: Event) {
  const options = Object.entries(dependencyTypes).map(([type, { out: label }]) => ({
    label,
    run: () =>
      pick({ title: `${label} · ${id}`, options: issueOptions()((depends_on) => write("dep.add", { id, depends_on, type })) }),
  }));
  pick({ title: `Link · ${id}`, options: (typed) => matching(options, typed) }, event);
}

function withText(verb: string, noun: string, run: (ids: string[], text: string) => unknown): Action {
  return (ids, event) =>
    pick(
      {
        title: `${verb} · ${named(ids)}`,
        placeholder: `Type a ${noun}, or none`,
        options: (typed) => [{ label: typed.trim() ? `${verb} with this ${noun}` : verb, run: () => run(ids, typed.trim()) }],
      },
      event,
    );
}

export const pickClose = withText("Close", "reason", (ids, reason) => write("close", { ids, fields, reason }));
export const pickRetry = withText("Retry", "note", retry);
