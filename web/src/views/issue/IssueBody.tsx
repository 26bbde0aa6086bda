import type { Detail } from "../../api/types";
import { useCommands } from "../../state/commands";
import { editable } from "../../state/project";
import { Markdown } from "../../ui/Markdown";
import { Attempts } from "./Attempts";
import { Children } from "./Children";
import { Comments } from "./Comments";
import { Commits } from "./Commits";
import { Edges } from "./Edges";
import { Editable } from "./Editable";
import { startEditing, textField } from "./fields";
import { Gate } from "./Gate";
import { History } from "./History";
import { IssueTranscript } from "./IssueTranscript";
import { Plan } from "./Plan";
import { Properties } from "./Properties";
import { Standing } from "./Standing";

const title = textField("title", "Title");
const description = textField("description", "Description");

export function IssueBody({ issue }: { issue: Detail }) {
  const when = () => editable.value;
  useCommands([
    { label: "Edit the description", group: "Issue", keys: ["e"], when, run: () => startEditing(issue, description) },
    { label: "Edit the title", group: "Issue", keys: ["E"], when, run: () => startEditing(issue, title) },
  ]);
  return (
    <article class="issue">
      <Editable issue={issue} field={title} oneLine>
        <h2 class="title">{issue.title}</h2>
      </Editable>
      <Properties issue={issue} />
      <Standing issue={issue} />
      <Editable issue={issue} field={description}>
        {issue.description ? <Markdown text={issue.description} /> : <p class="none">No description.</p>}
      </Editable>
      <Plan issue={issue} />
      <Children issue={issue} />
      <Edges issue={issue} />
      <Attempts issue={issue} />
      <Gate issue={issue} />
      <IssueTranscript issue={issue} />
      <Commits issue={issue} />
      <Comments issue={issue} />
      <History id={issue.id} />
    </article>
  );
}
