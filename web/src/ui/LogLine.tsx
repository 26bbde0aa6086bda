import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { attempt, undo } from "../api/write";
import { describeAll } from "../state/entry";
import { editable } from "../state/project";
import { Ago } from "./Ago";
import { Avatar } from "./Avatar";
import { IssueLink } from "./IssueLink";
import { More } from "./More";

export function LogLine({ entry, of }: { entry: Entry; of?: string }) {
  const [shown, setShown] = useState(2);
  return (
    <li class={entry.undone ? "undone" : ""}>
      <Avatar name={entry.actor || "unknown"} />
      <div class="what">
        {entry.issues.slice(0, shown).map(({ id, title, changes }) => (
          <div key={id}>
            <p>
              <b>{entry.actor}</b> {entry.undoes && "undid a change: "}
              <span class="edits">{describeAll(changes)}</span>
            </p>
            {id && id !== of && <IssueLink id={id} title={title} />}
          </div>
        ))}
        <More left={entry.issues.length - shown} onClick={() => setShown(shown * 10)} />
      </div>
      {editable.value && !entry.undone && (
        <button type="button" class="button quiet on-hover" onClick={() => attempt(undo(entry.op))}>
          Undo
        </button>
      )}
      <Ago at={entry.at} />
    </li>
  );
}
