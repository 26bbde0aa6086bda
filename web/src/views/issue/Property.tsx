import type { ComponentChildren } from "preact";
import type { Action } from "../../edit/actions";
import { editable } from "../../state/project";

interface Props {
  id: string;
  name: string;
  action?: Action;
  /** Anything false stands for no value. */
  children: ComponentChildren;
}

export function Property({ id, name, action, children }: Props) {
  const change = editable.value && action;
  if (!children && !change) return null;
  return (
    <div class="property">
      <dt>{name}</dt>
      <dd>
        {change ? (
          <button type="button" class="value" title={`Change: ${name}`} onClick={(event) => change([id], event)}>
            <span class="unseen">{name}: </span>
            {children || <span class="none">None</span>}
          </button>
        ) : (
          <span class="value">{children}</span>
        )}
      </dd>
    </div>
  );
}
