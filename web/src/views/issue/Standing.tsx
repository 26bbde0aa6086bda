import { useQuery } from "../../api/query";
import type { Detail } from "../../api/types";
import { attempt } from "../../api/write";
import { reopen } from "../../edit/actions";
import { RetryButton } from "../../edit/RetryButton";
import { capital, dateTime } from "../../state/format";
import { editable } from "../../state/project";
import { Elapsed } from "../../ui/Elapsed";
import { Icon } from "../../ui/Icon";
import { IssueLink } from "../../ui/IssueLink";
import { Phase } from "../../ui/Phase";

/** Says how the issue stands, and offers the one thing to do about it. */
export function Standing({ issue }: { issue: Detail }) {
  const { id, stuck, claim, status } = issue;
  const waits = issue.blocked_by.length > 0;
  const { data: holdups } = useQuery("blockers", waits ? { id } : null);
  if (stuck) {
    return (
      <div class="callout bad standing">
        <Icon name="alert" />
        <p>
          <b>Stuck.</b> {capital(stuck.message)}
        </p>
        <RetryButton id={id} />
      </div>
    );
  }
  if (status === "closed" || status === "tombstone") {
    return (
      <div class="callout standing">
        <Icon name="check" />
        <p>
          <b>{issue.closed_at ? `Closed ${dateTime(issue.closed_at)}.` : "Deleted."}</b> {issue.close_reason}
        </p>
        {editable.value && (
          <button type="button" class="button" onClick={() => attempt(reopen([id]))}>
            Reopen
          </button>
        )}
      </div>
    );
  }
  if (claim) {
    return (
      <div class={`callout standing ${claim.expired ? "warn" : ""}`}>
        <Icon name="clock" />
        <p>
          <b>{claim.actor}</b> has held this for <Elapsed since={claim.since} />
          {claim.expired && ", and its lease has lapsed"}
        </p>
        <Phase of={issue} />
      </div>
    );
  }
  if (!issue.not_ready || (!waits && issue.issue_type === "epic")) return null;
  const [root] = holdups?.roots ?? [];
  return (
    <div class="callout standing">
      <Icon name="wait" />
      <div>
        <p>
          <b>Not ready.</b> {capital(issue.not_ready)}
        </p>
        {root && (
          <p class="line">
            Start with <IssueLink id={root.id} title={root.title} />
          </p>
        )}
      </div>
    </div>
  );
}
