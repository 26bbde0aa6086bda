import { signal } from "@preact/signals";
import { opened } from "./route";

export const selection = signal<ReadonlySet<string>>(new Set());

/** The issue under the view's cursor. */
export const pointed = signal<string | null>(null);

export function select(ids: Iterable<string>) {
  selection.value = new Set(ids);
}

export function toggle(id: string) {
  const ids = new Set(selection.value);
  if (!ids.delete(id)) ids.add(id);
  selection.value = ids;
}

export const focusIsInPanel = () => !!document.activeElement?.closest(".panel");

/** The issues that a command is about. */
export function targets(): string[] {
  if (selection.value.size && !focusIsInPanel()) return [...selection.value];
  const id = opened.value ?? pointed.value;
  return id ? [id] : [];
}

/** The props of the element that stands for an issue in a view. */
export const standsFor = (id: string) => ({
  "data-id": id,
  "data-selected": selection.value.has(id),
  "data-open": opened.value === id,
});
