import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../../api/types";
import { pickAssignee, pickPriority } from "../../edit/actions";
import { Quick } from "../../edit/Quick";
import { editable } from "../../state/project";
import { issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";
import { Avatar } from "../../ui/Avatar";
import { Label } from "../../ui/Label";
import { Marks } from "../../ui/Marks";
import { PriorityIcon } from "../../ui/PriorityIcon";
import { dragged, endDrag, followed } from "./move";
import { cardHeight } from "./stages";

interface Props {
  row: Row;
  index: number;
  isCursor?: boolean;
  on?: { point: (index: number) => void };
}

export function Card({ row, index, isCursor, on }: Props) {
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (followed.id !== row.id || followed.stage !== row.stage) return;
    followed.id = "";
    link.current?.focus();
  }, [row.id, row.stage]);
  const onDragStart = (event: DragEvent) => {
    event.dataTransfer?.setData("text/plain", row.id);
    dragged.value = { id: row.id, stage: row.stage ?? "", epic: row.epic_ancestor ?? "" };
  };
  return (
    <li
      class={`card ${row.status === "closed" ? "faded" : ""}`}
      style={{ top: `${index * cardHeight}px` }}
      {...standsFor(row.id)}
      data-stage={row.stage}
      data-cursor={isCursor}
      draggable={editable.value}
      onDragStart={onDragStart}
      onDragEnd={endDrag}
    >
      <div class="top">
        <Quick id={row.id} action={pickPriority} label="priority">
          <PriorityIcon priority={row.priority} />
        </Quick>
        <span class="id clip">{row.id}</span>
        {row.issue_type !== "task" && (
          <span class={`type type-${row.issue_type}`}>{row.resolution === "dropped" ? "dropped" : row.issue_type}</span>
        )}
        {row.assignee && (
          <Quick id={row.id} action={pickAssignee} label="assignee">
            <Avatar name={row.assignee} />
          </Quick>
        )}
      </div>
      <a
        ref={link}
        class="open"
        href={issueHref(row.id)}
        title={row.title}
        draggable={false}
        tabIndex={isCursor || index === 0 ? 0 : -1}
        onFocus={() => on?.point(index)}
      >
        {row.title}
      </a>
      <div class="marks">
        <Marks row={row} />
        {row.labels.slice(0, 3).map((name) => (
          <Label key={name} name={name} />
        ))}
      </div>
    </li>
  );
}
