import { signal } from "@preact/signals";

/** How long the first view has to itself. */
const headStart = 1500;

/**
 * Returns a function that gives a library once it is here, and has the component that asked drawn again then.
 * It is fetched before long in any case, since the server may be away by the time it is needed.
 */
export function later<T>(load: () => Promise<T>): () => T | undefined {
  const loaded = signal<T | undefined>(undefined);
  const get = () => {
    if (loaded.value) return loaded.value;
    load().then(
      (library) => {
        loaded.value = library;
      },
      () => "the next use tries again",
    );
  };
  setTimeout(get, headStart);
  return get;
}
