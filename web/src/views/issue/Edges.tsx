import { useState } from "preact/hooks";
import type { Detail } from "../../api/types";
import { attempt, write } from "../../api/write";
import { pickDependency } from "../../edit/actions";
import { useCommands } from "../../state/commands";
import { editable } from "../../state/project";
import { dependencyTypes } from "../../state/vocabulary";
import { IconButton } from "../../ui/IconButton";
import { IssueLink } from "../../ui/IssueLink";
import { More } from "../../ui/More";
import { Section } from "../../ui/Section";
import { StatusIcon } from "../../ui/StatusIcon";

export function Edges({ issue }: { issue: Detail }) {
  const [shown, setShown] = useState(25);
  useCommands([
    {
      label: "Link to another issue…",
      group: "Issue",
      keys: ["L"],
      when: () => editable.value,
      run: () => pickDependency(issue.id),
    },
  ]);
  const edges = [
    ...issue.dependencies.map((edge) => ({ ...edge, far: edge.to_id, name: dependencyTypes[edge.type]?.out ?? edge.type })),
    ...issue.dependents.map((edge) => ({
      ...edge,
      far: edge.from_id,
      name: dependencyTypes[edge.type]?.in ?? `${edge.type}, from`,
    })),
  ];
  if (edges.length === 0 && !editable.value) return null;
  const add = editable.value && (
    <IconButton icon="plus" label="Link to another issue" onClick={(event) => pickDependency(issue.id, event)} />
  );
  return (
    <Section title="Links" count={edges.length} actions={add}>
      <ul class="lines box" hidden={edges.length === 0}>
        {edges.slice(0, shown).map(({ from_id, to_id, type, far, name, title, status }) => (
          <li key={`${from_id} ${to_id} ${type}`} class={status === "closed" ? "faded" : ""}>
            <span class="relation clip">{name}</span>
            {status && <StatusIcon status={status} />}
            {status ? <IssueLink id={far} title={title} /> : <span class="id clip">{far}</span>}
            {editable.value && (
              <IconButton
                icon="close"
                label={`Remove the link to ${far}`}
                onClick={() => attempt(write("dep.remove", { id: from_id, depends_on: to_id, type }))}
              />
            )}
          </li>
        ))}
      </ul>
      <More left={edges.length - shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}
