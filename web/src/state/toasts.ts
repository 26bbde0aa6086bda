import { signal } from "@preact/signals";
import type { Failure } from "../api/rpc";

export interface Toast {
  text?: string;
  /** What else the write did. */
  notes?: string[];
  action?: { label: string; run: () => void };
  failure?: Failure;
}

export const toast = signal<Toast | null>(null);

export function announce(text: string, action?: Toast["action"], notes?: string[]) {
  toast.value = { text, action, notes };
}

/** A failure stays until it is dismissed, since its hint may have a command to copy. */
export function complain(failure: Failure) {
  toast.value = { failure };
}

export function dismiss() {
  toast.value = null;
}
