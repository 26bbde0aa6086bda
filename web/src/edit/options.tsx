import { call, show } from "../api/rpc";
import type { Params } from "../api/types";
import { capital, heading, number } from "../state/format";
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

const asTyped = (typed: string) => `Use “${typed}”`;

export const statusOptions = sourceOf(() =>
  statuses.map((value) => ({ value, label: heading(value), icon: <StatusIcon status={value} /> })),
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
  asTyped,
);

export const assigneeOptions = sourceOf(async () => {
  const me = project.value?.actor ?? "";
  const names = new Set([me, ...(await call("assignee.list", {})).map(({ name }) => name)]);
  return [...names].map((value) => ({ value, label: value, detail: value === me ? "you" : "", icon: <Avatar name={value} /> }));
}, asTyped);

export const ageOptions = sourceOf(() => ["1h", "1d", "3d", "1w", "4w"].map((value) => ({ value, label: value })), asTyped);

export const dateOptions = sourceOf(
  () => [
    { value: "tomorrow", label: "Tomorrow" },
    { value: "monday", label: "Monday" },
    { value: "+1w", label: "In a week" },
    { value: "+1mo", label: "In a month" },
    { value: "", label: "No date" },
  ],
  asTyped,
);

export const textOptions = sourceOf(() => [], asTyped);

/** Searches all issues. Until something is typed, it offers those that first selects. */
export function issueOptions(first: Params<"page"> = { sort: "updated" }): Source {
  return (choose, current = []) =>
    async (typed) => {
      const text = typed.trim();
      const fields = ["id", "title", "status", "resolution"];
      const [{ rows }, [whole]] = await Promise.all([
        call("page", { ...(text ? { words: [text], all: true } : first), limit: 30, fields: [...fields, "stage"] }),
        /^\S+$/.test(text) ? show({ id: text, fields }).catch(() => []) : [],
      ]);
      // An id that is typed whole comes first, however many others have it in them.
      const exact = whole?.id === text ? [rows.find(({ id }) => id === text) ?? whole] : [];
      return [...exact, ...rows.filter(({ id }) => id !== text)].map((row) => ({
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
