import type { Detail } from "../../api/types";
import * as actions from "../../edit/actions";
import { capital, dateTime, dollars, duration, heading, tokens } from "../../state/format";
import { artifacts, priorities } from "../../state/vocabulary";
import { Avatar } from "../../ui/Avatar";
import { Label } from "../../ui/Label";
import { PriorityIcon } from "../../ui/PriorityIcon";
import { StatusIcon } from "../../ui/StatusIcon";
import { Property } from "./Property";

export function Properties({ issue }: { issue: Detail }) {
  const { id, usage, resolution } = issue;
  const status = issue.status === "tombstone" ? "deleted" : resolution && resolution !== "done" ? resolution : issue.status;
  return (
    <dl class="properties">
      <Property id={id} name="Status" action={actions.pickStatus}>
        <span class="slot" aria-hidden="true">
          <StatusIcon status={issue.status} resolution={resolution} stage={issue.ready ? "ready" : null} />
        </span>
        {heading(status)}
      </Property>
      <Property id={id} name="Priority" action={actions.pickPriority}>
        <PriorityIcon priority={issue.priority} /> {priorities[issue.priority]}
      </Property>
      <Property id={id} name="Assignee" action={actions.pickAssignee}>
        {issue.assignee && (
          <>
            <span class="slot" aria-hidden="true">
              <Avatar name={issue.assignee} />
            </span>
            <span class="clip">{issue.assignee}</span>
          </>
        )}
      </Property>
      <Property id={id} name="Type" action={actions.pickType}>
        {capital(issue.issue_type)}
      </Property>
      <Property id={id} name="Labels" action={actions.pickLabel}>
        {issue.labels.length > 0 && (
          <span class="wrap">
            {issue.labels.map((name) => (
              <Label key={name} name={name} />
            ))}
          </span>
        )}
      </Property>
      <Property id={id} name="Parent" action={actions.pickParent}>
        {issue.parent}
      </Property>
      <Property id={id} name="Due" action={actions.pickDue}>
        {issue.due_at && dateTime(issue.due_at)}
      </Property>
      <Property id={id} name="Deferred" action={actions.pickDefer}>
        {issue.defer_until && dateTime(issue.defer_until)}
      </Property>
      <Property id={id} name="Estimate" action={issue.estimated_minutes ? actions.pickEstimate : undefined}>
        {issue.estimated_minutes && duration(issue.estimated_minutes * 60)}
      </Property>
      <Property id={id} name="Cost">
        {[usage?.cost_usd && dollars(usage.cost_usd), usage?.tokens && `${tokens(usage.tokens)} tokens`]
          .filter(Boolean)
          .join(" · ")}
      </Property>
      {artifacts.map((key) => (
        <Property key={key} id={id} name={heading(key)} action={issue[key] ? actions.pickArtifact(key) : undefined}>
          {issue[key]}
        </Property>
      ))}
    </dl>
  );
}
