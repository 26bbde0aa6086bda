import type { Result } from "../../api/types";
import { count, duration } from "../../state/format";
import { issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";

interface Props {
  span: Result<"timeline">["tracks"][number]["spans"][number];
  actor: string;
  /** The timeline's start and length, in milliseconds. */
  from: number;
  range: number;
  isStop: boolean;
}

export function Span({ span, actor, from, range, isStop }: Props) {
  const [start, length] = [Date.parse(span.from), Date.parse(span.to) - Date.parse(span.from)];
  const about = [
    `${span.id}: ${span.title}${span.others ? `, and ${count(span.others, "other")}` : ""}`,
    `${span.outcome}${actor && ` by ${actor}`}${length > 0 ? `, ${duration(length / 1000)}` : ""}`,
    ...(span.reworked ? [`sent back ${count(span.reworked, "time")}`] : []),
  ].join(" · ");
  const style = { left: `${((start - from) / range) * 100}%`, width: `${(length / range) * 100}%` };
  return (
    <a
      class={`open span ${span.outcome} ${length / range < 0.006 ? "brief" : ""}`}
      style={style}
      href={issueHref(span.id)}
      {...standsFor(span.id)}
      title={about}
      aria-label={about}
      tabIndex={isStop ? 0 : -1}
    >
      {length / range > 0.05 && (
        <span class="clip">
          {span.reworked > 0 && "↺ "}
          {span.title}
        </span>
      )}
    </a>
  );
}
