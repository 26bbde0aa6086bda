import { type Signal, signal } from "@preact/signals";

const known = new Map<string, Signal>();

/** Returns the one signal for a key, which this tab keeps across a reload. */
export function stored<T>(key: string, initial: T): Signal<T> {
  let value = known.get(key);
  if (!value) {
    const kept = sessionStorage.getItem(key);
    value = signal(kept === null ? initial : JSON.parse(kept));
    known.set(key, value);
    value.subscribe((now) => {
      try {
        if (now === initial) sessionStorage.removeItem(key);
        else sessionStorage.setItem(key, JSON.stringify(now));
      } catch {
        // With the storage full, the value still lasts as long as the page.
      }
    });
  }
  return value;
}
