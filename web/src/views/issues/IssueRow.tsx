import type { Row } from "../../api/types";
import { pickAssignee, pickPriority, pickStatus } from "../../edit/actions";
import { Quick } from "../../edit/Quick";
import { issueHref } from "../../state/route";
import { selection, standsFor } from "../../state/selection";
import { Ago } from "../../ui/Ago";
import { Avatar } from "../../ui/Avatar";
import { Icon } from "../../ui/Icon";
import { Label } from "../../ui/Label";
import { Marks } from "../../ui/Marks";
import { PriorityIcon } from "../../ui/PriorityIcon";
import { StatusIcon } from "../../ui/StatusIcon";

export interface RowHandlers {
  fold: (id: string, shut: boolean) => void;
  select: (index: number, id: string, range: boolean) => void;
  point: (index: number) => void;
}

export const rowHeight = 36;

/** Each is the same from one frame of a scroll to the next, which spares drawing the row again. */
interface Props {
  row: Row;
  index: number;
  total: number;
  isCursor: boolean;
  /** Unset in a list. */
  isFolded?: boolean;
  on: RowHandlers;
}

export function IssueRow({ row, index, total, isCursor, isFolded, on }: Props) {
  return (
    <li
      class={`row ${row.context || row.status === "closed" ? "faded" : ""}`}
      style={{ top: `${index * rowHeight}px` }}
      {...standsFor(row.id)}
      data-cursor={isCursor}
      aria-posinset={index + 1}
      aria-setsize={total}
    >
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={`Select ${row.id}`}
        checked={selection.value.has(row.id)}
        onClick={(event) => on.select(index, row.id, event.shiftKey)}
      />
      <Quick id={row.id} action={pickPriority} label="priority">
        <PriorityIcon priority={row.priority} />
      </Quick>
      <span class="id clip">{row.id}</span>
      {isFolded !== undefined && (
        <span class="twist" style={{ marginLeft: `${Math.min(row.level, 8) * 18}px` }}>
          {row.branches > 0 && (
            <button
              type="button"
              tabIndex={-1}
              aria-label={`Children of ${row.id}`}
              aria-expanded={!isFolded}
              onClick={() => on.fold(row.id, !isFolded)}
            >
              <Icon name={isFolded ? "right" : "down"} />
            </button>
          )}
        </span>
      )}
      <Quick id={row.id} action={pickStatus} label="status">
        <StatusIcon status={row.status} stage={row.stage} resolution={row.resolution} />
      </Quick>
      <a
        class="open clip"
        href={issueHref(row.id)}
        title={row.title}
        tabIndex={isCursor || index === 0 ? 0 : -1}
        onFocus={() => on.point(index)}
      >
        {row.title}
      </a>
      <span class="marks">
        <Marks row={row} />
      </span>
      <span class="labels">
        {row.labels.slice(0, 2).map((name) => (
          <Label key={name} name={name} />
        ))}
        {row.labels.length > 2 && <span class="count">+{row.labels.length - 2}</span>}
      </span>
      <span class={`type clip type-${row.issue_type}`}>{row.issue_type}</span>
      <Quick id={row.id} action={pickAssignee} label="assignee">
        {row.assignee ? <Avatar name={row.assignee} /> : <i class="avatar nobody" />}
      </Quick>
      <Ago at={row.updated_at} />
    </li>
  );
}
