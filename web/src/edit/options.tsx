import { call } from "../api/rpc";
import type { Params } from "../api/types";
import { capital, number, words } from "../state/format";
import { matching, type Option } from "../state/picker";
import { project } from "../state/project";
import { priorities, statuses, types } from "../state/vocabulary";
import { Avatar, tintOf } from "../ui/Avatar";
import { PriorityIcon } from "../ui/PriorityIcon";
import { StatusIcon } from "../ui/StatusIcon";

/** Gives a picker its options, each of which passes its value to choose. */
export type Source = (choose: (value: string) => unknown, current?: string[]) => (typed: string) => Option[] | Promise<Option[]>;

type Value = Omit<Option, "run"> & { value: string };

/** other names a value that was typed and is not among the known ones, if such a one is allowed. */
export function sourceOf(load: () => Value[] | Promise<Value[]>, other?: (typed: string) => string): Source {
  return (choose, current = []) => {
    let values: ReturnType<typeof load> | undefined;
    return async (typed) => {
      values ??= load();
      const known = await values;
      const text = typed.trim();
      const options = known.map(({ value, ...rest }) => ({
        ...rest,
        checked: current.includes(value),
        run: () => choose(value),
      }));
      const isNew = other && text && !known.some(({ value }) => value === text);
      return [...matching(options, text), ...(isNew ? [{ label: other(text), run: () => choose(text) }] : [])];
    };
  };
}

export const statusOptions = sourceOf(() =>
  statuses.map((value) => ({ value, label: capital(words(value)), icon: <StatusIcon status={value} /> })),
);

export const typeOptions = sourceOf(() => types.map((value) => ({ value, label: capital(value) })));

export const priorityOptions = sourceOf(() =>
  priorities.map((name, p) => ({ value: String(p), label: `P${p} ${name}`, icon: <PriorityIcon priority={p} /> })),
);

export const labelOptions = sourceOf(
  async () =>
    (await call("label.list", {})).map(({ label, count }) => ({
      value: label,
      label,
      detail: number(count),
      icon: <i class={`dot ${tintOf(label)}`} />,
    })),
  (typed) => `Use “${typed}”`,
);

export const assigneeOptions = sourceOf(
  async () => {
    const me = project.value?.actor ?? "";
    const names = new Set([me, ...(await call("assignee.list", {})).map(({ name }) => name)]);
    return [...names].map((value) => ({ value, label: value, detail: value === me ? "you" : "", icon: <Avatar name={value} /> }));
  },
  (typed) => `Use “${typed}”`,
);

export const ageOptions = sourceOf(
  () => ["1h", "1d", "3d", "1w", "4w"].map((value) => ({ value, label: value })),
  (typed) => `Use “${typed}”`,
);

export const dateOptions = sourceOf(
  () => [
    { value: "tomorrow", label: "Tomorrow" },
    { value: "monday", label: "Monday" },
    { value: "+1w", label: "In a week" },
    { value: "+1mo", label: "In a month" },
    { value: "", label: "No date" },
  ],
  (typed) => `Use “${typed}”`,
);

export const textOptions = sourceOf(
  () => [],
  (typed) => `Use “${typed}”`,
);

/** Searches all issues. Until something is typed, it offers those that first selects. */
export function issueOptions(first: Params<"page"> = { sort: "updated" }): Source {
  return (choose, current = []) =>
    async (typed) => {
      const params = typed.trim() ? { words: [typed], all: true } : first;
      const { rows } = await call("page", { ...params, limit: 30, fields: ["id", "title", "status", "stage", "resolution"] });
      // An id that is typed whole is not to be passed over for its children's.
      rows.sort((a, b) => Number(b.id === typed.trim()) - Number(a.id === typed.trim()));
      return rows.map((row) => ({
        label: row.title,
        detail: row.id,
        icon: <StatusIcon {...row} />,
        checked: current.includes(row.id),
        run: () => choose(row.id),
      }));
    };
}

export const parentOptions = issueOptions({ type: ["epic", "feature"] });

/** Adds an option that chooses no value. */
export function orNone(source: Source, label: string): Source {
  return (choose, current) => {
    const options = source(choose, current);
    return async (typed) => [...matching([{ label, run: () => choose("") }], typed), ...(await options(typed))];
  };
}
