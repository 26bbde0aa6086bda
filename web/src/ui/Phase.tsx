import type { Row } from "../api/types";

interface Props {
  of: Pick<Row, "workflow" | "current_phase" | "attempt">;
  /** Whether there is room for words. */
  long?: boolean;
}

export function Phase({ of: { workflow, current_phase, attempt }, long }: Props) {
  if (workflow?.state === "done") return <span class="chip good">closing</span>;
  const phase = workflow?.phase ?? current_phase;
  if (!phase) return null;
  const [n, most] = [workflow?.attempt ?? attempt, workflow?.max_attempts];
  if (!long) return <span class="chip">{most ? `${phase} ${n}/${most}` : `${phase} #${n}`}</span>;
  return (
    <span class="chip">
      <b>{phase}</b> attempt {most ? `${n} of ${most}` : n}
    </span>
  );
}
