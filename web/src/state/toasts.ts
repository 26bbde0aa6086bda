import { signal } from "@preact/signals";
import type { Failure } from "../api/rpc";

export interface Toast {
  text?: string;
  action?: { label: string; run: () => void };
  failure?: Failure;
}

export const toast = signal<Toast | null>(null);

export function announce(text: string, action?: Toast["action"]) {
  const shown = { text, action };
  toast.value = shown;
  setTimeout(() => {
    if (toast.value === shown) toast.value = null;
  }, 8000);
}

/** A failure stays until it is dismissed, since its hint may have a command to copy. */
export function complain(failure: Failure) {
  toast.value = { failure };
}
