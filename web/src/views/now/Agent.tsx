import type { Row } from "../../api/types";
import { dollars } from "../../state/format";
import { issueHref, opened } from "../../state/route";
import { Ago } from "../../ui/Ago";
import { Avatar } from "../../ui/Avatar";
import { Elapsed } from "../../ui/Elapsed";
import { StatusIcon } from "../../ui/StatusIcon";
import { Transcript, useTranscript } from "../../ui/Transcript";

/** Enough for the last lines, even of an agent that prints JSON. */
const tail = 32_000;

export function Agent({ row }: { row: Row }) {
  const { id, claim, workflow, usage } = row;
  const text = useTranscript(id, !!claim, tail);
  const phase = workflow?.state === "done" ? null : (workflow?.phase ?? row.current_phase);
  return (
    <li class="entry agent box" data-id={id} data-open={opened.value === id}>
      <div class="line">
        <StatusIcon status={row.status} stage={row.stage} />
        <a class="open clip" href={issueHref(id)}>
          {row.title}
        </a>
        <span class="id">{id}</span>
      </div>
      <div class="line facts">
        {row.assignee && <Avatar name={row.assignee} />}
        <span class="clip">{row.assignee ?? "Unassigned"}</span>
        {phase && (
          <span class="chip">
            <b>{phase}</b> attempt {workflow ? `${workflow.attempt} of ${workflow.max_attempts}` : row.attempt}
          </span>
        )}
        {workflow?.state === "done" && <span class="chip good">landing</span>}
        {row.last_verdict === "needs_changes" && <span class="chip warn">rework</span>}
        {claim?.expired && <span class="chip bad">lease lapsed</span>}
        <span class="spacer" />
        {!!usage?.cost_usd && <span>{dollars(usage.cost_usd)}</span>}
        {claim ? <Elapsed since={claim.since} /> : <Ago at={row.updated_at} />}
      </div>
      {text && <Transcript text={text.length < tail ? text : text.slice(text.indexOf("\n") + 1)} label={`Transcript of ${id}`} />}
    </li>
  );
}
