import type { ComponentChildren } from "preact";
import { editable } from "../state/project";
import { selection } from "../state/selection";
import type { Action } from "./actions";

interface Props {
  id: string;
  action: Action;
  label: string;
  children: ComponentChildren;
}

/** An icon in a row that a pointer can change. The keyboard has a command for it. */
export function Quick({ id, action, label, children }: Props) {
  if (!editable.value) return <span class="quick">{children}</span>;
  const onClick = (event: Event) => action(selection.value.has(id) ? [...selection.value] : [id], event);
  return (
    <button type="button" class="quick" tabIndex={-1} title={`Change the ${label}`} onClick={onClick}>
      {children}
    </button>
  );
}
