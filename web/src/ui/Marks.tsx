import type { Row } from "../api/types";
import { minute } from "../state/clock";
import { date, words } from "../state/format";
import { Icon } from "./Icon";
import { Phase } from "./Phase";
import { Progress } from "./Progress";

/** What is worth knowing about an issue at a glance. */
export function Marks({ row }: { row: Row }) {
  const [blocker, ...others] = row.blocked_by;
  const unfinished = row.status !== "closed";
  return (
    <>
      {row.stuck && (
        <span class="chip bad" title={row.stuck.message}>
          <Icon name="alert" />
          {row.stuck.why === "blocked" ? "stuck" : `stuck: ${row.stuck.why}`}
        </span>
      )}
      {blocker && (
        <span class="chip waits" title={`Waits for ${row.blocked_by.slice(0, 20).join(", ")}`}>
          <Icon name="wait" />
          <span class="unseen">Waits for</span>
          <span class="clip">{blocker}</span>
          {others.length > 0 && `+${others.length}`}
        </span>
      )}
      {row.status === "in_progress" && <Phase of={row} />}
      {unfinished && row.last_verdict && !row.stuck && (
        <span class={`chip ${row.last_verdict === "approved" ? "good" : "warn"}`}>{words(row.last_verdict)}</span>
      )}
      {unfinished && row.defer_until && Date.parse(row.defer_until) > minute.value && (
        <span class="chip">
          <Icon name="clock" />
          until {date(row.defer_until)}
        </span>
      )}
      {unfinished && row.due_at && (
        <span class={`chip ${Date.parse(row.due_at) < minute.value ? "bad" : ""}`}>due {date(row.due_at)}</span>
      )}
      {row.children_total > 0 && <Progress done={row.children_closed} total={row.children_total} />}
    </>
  );
}
