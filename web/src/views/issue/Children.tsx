import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import { type Detail, rowFields } from "../../api/types";
import { startIssue } from "../../edit/NewIssue";
import { useCommands } from "../../state/commands";
import { editable } from "../../state/project";
import { Avatar } from "../../ui/Avatar";
import { IconButton } from "../../ui/IconButton";
import { IssueLink } from "../../ui/IssueLink";
import { Marks } from "../../ui/Marks";
import { More } from "../../ui/More";
import { Progress } from "../../ui/Progress";
import { Section } from "../../ui/Section";
import { StatusIcon } from "../../ui/StatusIcon";

export function Children({ issue }: { issue: Detail }) {
  const [limit, setLimit] = useState(25);
  const { data } = useQuery(
    "page",
    issue.children_total ? { parent: issue.id, all: true, sort: "created", limit, fields: rowFields } : null,
  );
  const add = () => startIssue({ parent: issue.id });
  useCommands([{ label: "Create a child", group: "Issue", when: () => editable.value, run: add }]);
  if (!data) return null;
  const actions = (
    <>
      <Progress done={issue.children_closed} total={issue.children_total} />
      {editable.value && <IconButton icon="plus" label="Create a child" onClick={add} />}
    </>
  );
  return (
    <Section title="Children" actions={actions}>
      <ul class="lines box">
        {data.rows.map((row) => (
          <li key={row.id} class={row.status === "closed" ? "faded" : ""}>
            <StatusIcon status={row.status} stage={row.stage} resolution={row.resolution} />
            <IssueLink id={row.id} title={row.title} />
            <span class="marks">
              <Marks row={row} />
            </span>
            {row.assignee && <Avatar name={row.assignee} />}
          </li>
        ))}
      </ul>
      <More left={data.total - data.rows.length} onClick={() => setLimit(limit * 4)} />
    </Section>
  );
}
