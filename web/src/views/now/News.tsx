import { useState } from "preact/hooks";
import type { Entry } from "../../api/types";
import { number } from "../../state/format";
import { IssueLink } from "../../ui/IssueLink";
import { LogLine } from "../../ui/LogLine";

const fewLines = 2;

/** The writes to one issue, the latest first. */
export function News({ id, entries }: { id: string; entries: Entry[] }) {
  const [all, setAll] = useState(false);
  const shown = all || entries.length === fewLines + 1 ? entries : entries.slice(0, fewLines);
  const title = entries[0]?.issues[0]?.title;
  return (
    <li>
      {/* A memory has no title, and no view to open. */}
      {title ? <IssueLink id={id} title={title} /> : <span class="id">{id}</span>}
      <ol class="log">
        {shown.map((entry) => (
          <LogLine key={entry.op} entry={entry} of={id} />
        ))}
        {shown.length < entries.length && (
          <li>
            <button type="button" class="earlier" onClick={() => setAll(true)}>
              {number(entries.length - shown.length)} earlier
            </button>
          </li>
        )}
      </ol>
    </li>
  );
}
