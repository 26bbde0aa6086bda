import type { ComponentChildren } from "preact";
import type { Detail } from "../../api/types";
import { editable } from "../../state/project";
import { IconButton } from "../../ui/IconButton";
import { Editor } from "./Editor";
import { draftOf, type Field, startEditing } from "./fields";

interface Props {
  issue: Detail;
  field: Field;
  oneLine?: boolean;
  children: ComponentChildren;
}

export function Editable({ issue, field, oneLine, children }: Props) {
  if (!editable.value) return <div class="editable">{children}</div>;
  if (draftOf(issue, field).value) return <Editor issue={issue} field={field} oneLine={oneLine} />;
  const start = () => startEditing(issue, field);
  const onClick = ({ target }: MouseEvent) => {
    // A click that follows a link, or ends a selection, is not meant as this.
    if (getSelection()?.isCollapsed && !(target as Element).closest("a, button")) start();
  };
  return (
    // biome-ignore lint/a11y: the button inside does the same for the keyboard
    <div class="editable live" onClick={onClick}>
      {children}
      <IconButton icon="edit" label={`Edit: ${field.label}`} onClick={start} />
    </div>
  );
}
