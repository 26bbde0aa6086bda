import { type Action, pickAssignee, pickLabel, pickPriority, pickStatus } from "../edit/actions";
import { number } from "../state/format";
import { editable } from "../state/project";
import { select, selection } from "../state/selection";
import { IconButton } from "../ui/IconButton";
import { openPalette } from "./palette";

const actions: Record<string, Action> = { Status: pickStatus, Priority: pickPriority, Assignee: pickAssignee, Labels: pickLabel };

export function SelectionBar() {
  if (selection.value.size === 0) return null;
  return (
    <section class="selection-bar" aria-label="Selection">
      <b>{number(selection.value.size)} selected</b>
      {editable.value &&
        Object.entries(actions).map(([name, action]) => (
          <button key={name} type="button" class="button quiet" onClick={(event) => action([...selection.value], event)}>
            {name}
          </button>
        ))}
      <IconButton icon="more" label="More actions" onClick={openPalette} />
      <IconButton icon="close" label="Clear the selection" onClick={() => select([])} />
    </section>
  );
}
