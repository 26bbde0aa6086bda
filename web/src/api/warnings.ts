import { computed, signal } from "@preact/signals";
import type { Warning } from "./rpc";

const byQuery = signal<ReadonlyMap<object, Warning[]>>(new Map());

/** What the server says about the answers that are on screen. A warning goes when its cause does. */
export const warnings = computed(() => [...byQuery.value.values()].flat());

export function setWarnings(query: object, given: Warning[] = []) {
  if (JSON.stringify(given) === JSON.stringify(byQuery.peek().get(query) ?? [])) return;
  const others = [...byQuery.peek()].filter(([other]) => other !== query);
  byQuery.value = new Map(given.length ? [...others, [query, given]] : others);
}
