import { heading } from "../../state/format";
import { StatusIcon } from "../../ui/StatusIcon";

export function ColumnTitle({ stage, count }: { stage: string; count: string }) {
  return (
    <div class="column-title">
      <span class="slot" aria-hidden="true">
        <StatusIcon status="open" stage={stage} />
      </span>
      <h2>{heading(stage)}</h2>
      <span class="count">{count}</span>
    </div>
  );
}
