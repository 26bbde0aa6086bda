import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { attempt, undo } from "../api/write";
import { describeAll } from "../state/entry";
import { editable } from "../state/project";
import { Ago } from "./Ago";
import { IssueLink } from "./IssueLink";
import { More } from "./More";

/** One write. of is the issue that it is listed under, which need not be named again. */
export function LogLine({ entry, of }: { entry: Entry; of: string }) {
  const [shown, setShown] = useState(1);
  const issues = entry.issues.toSorted((a, b) => Number(b.id === of) - Number(a.id === of));
  return (
    <li class={entry.undone ? "undone" : ""}>
      <div class="what">
        {issues.slice(0, shown).map(({ id, title, changes }) => (
          <div key={id}>
            <p>
              <b>{entry.actor}</b> {entry.undoes && "undid a change: "}
              <span class="edits">{describeAll(changes, entry.actor)}</span>
            </p>
            {id !== of && <IssueLink id={id} title={title} />}
          </div>
        ))}
        <More left={issues.length - shown} onClick={() => setShown(shown * 20)} />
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
