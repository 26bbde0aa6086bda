import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

export interface Option {
  label: string;
  icon?: ComponentChildren;
  detail?: string;
  keys?: string;
  checked?: boolean;
  /** The picker stays open, with what was typed, if this throws. */
  run: () => unknown;
}

export interface Choice {
  title: string;
  placeholder?: string;
  options: (typed: string) => Option[] | Promise<Option[]>;
}

export const picker = signal<(Choice & { anchor?: DOMRect }) | null>(null);

/** Opens a picker: under the control that was clicked or, from the keyboard, in the middle. */
export function pick(choice: Choice, event?: Event) {
  const control = event?.currentTarget;
  picker.value = { ...choice, anchor: control instanceof Element ? control.getBoundingClientRect() : picker.peek()?.anchor };
}

/** Keeps the options whose label has every word typed, first the one that is just those, and then those that start with them. */
export function matching(options: Option[], typed: string): Option[] {
  const text = typed.trim().toLowerCase();
  const rank = ({ label }: Option) => Number(label !== typed.trim()) + Number(!label.toLowerCase().startsWith(text));
  return options
    .filter(({ label }) => text.split(/\s+/).every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}
