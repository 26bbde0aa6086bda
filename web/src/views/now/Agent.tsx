import type { Row } from "../../api/types";
import { dollars } from "../../state/format";
import { issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";
import { Ago } from "../../ui/Ago";
import { Avatar } from "../../ui/Avatar";
import { Elapsed } from "../../ui/Elapsed";
import { Output } from "../../ui/Output";
import { Phase } from "../../ui/Phase";
import { readable } from "../../ui/readable";
import { StatusIcon } from "../../ui/StatusIcon";
import { useTranscript } from "../../ui/useTranscript";

/** Enough for the last lines, even of an agent that prints JSON. */
const tail = 32_000;

export function Agent({ row }: { row: Row }) {
  const { id, claim, usage } = row;
  const text = useTranscript(id, !!claim, tail);
  return (
    <li class="entry agent box" {...standsFor(id)}>
      <div class="line">
        <StatusIcon status={row.status} stage={row.stage} />
        <a class="open clip" href={issueHref(id)} title={row.title}>
          {row.title}
        </a>
        <span class="id">{id}</span>
      </div>
      <div class="line facts">
        {row.assignee && <Avatar name={row.assignee} />}
        <span class="clip">{row.assignee ?? "Unassigned"}</span>
        <Phase of={row} long />
        {row.last_verdict === "needs_changes" && <span class="chip warn">rework</span>}
        {claim?.expired && <span class="chip bad">lease lapsed</span>}
        <span class="spacer" />
        {!!usage?.cost_usd && <span>{dollars(usage.cost_usd)}</span>}
        {claim ? <Elapsed since={claim.since} /> : <Ago at={row.updated_at} />}
      </div>
      {text && <Output text={text} tidy={readable} label={`Transcript of ${id}`} />}
    </li>
  );
}
