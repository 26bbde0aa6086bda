import { useQuery } from "../../api/query";
import type { Detail } from "../../api/types";
import { Output } from "../../ui/Output";
import { uncoloured } from "../../ui/readable";
import { Section } from "../../ui/Section";
import { Attempt, type PhaseRecord } from "./Attempt";

/** Pairs each start with the record that ends it. */
function paired(records: PhaseRecord[]) {
  const attempts: { start?: PhaseRecord; last: PhaseRecord }[] = [];
  for (const record of records) {
    const open = attempts.findLast(
      ({ last }) => last.status === "started" && last.phase === record.phase && last.attempt === record.attempt,
    );
    if (open && record.status !== "started") open.last = record;
    else attempts.push({ start: record.status === "started" ? record : undefined, last: record });
  }
  return attempts;
}

export function Attempts({ issue }: { issue: Detail }) {
  const { data } = useQuery("phase.history", issue.current_phase ? { id: issue.id } : null);
  if (!data?.length) return null;
  const attempts = paired(data);
  const failure = issue.last_failure;
  return (
    <Section title="Attempts" actions={issue.round > 1 && <span class="chip">round {issue.round}</span>}>
      <ol class="attempts box">
        {attempts.map(({ start, last }, i) => (
          <Attempt key={(start ?? last).id} start={start} last={last} running={!!issue.claim && i === attempts.length - 1} />
        ))}
      </ol>
      {failure?.output && (
        <details open>
          <summary>What the failed {failure.phase} printed</summary>
          <Output text={failure.output} tidy={uncoloured} label="What it printed" />
        </details>
      )}
      {issue.work_ref && (
        <p class="none">
          Its unlanded work is kept at <code>{issue.work_ref}</code>.
        </p>
      )}
    </Section>
  );
}
