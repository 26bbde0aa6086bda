import { useState } from "preact/hooks";
import { IssueLink } from "../../ui/IssueLink";
import { More } from "../../ui/More";

export function Chain({ ids }: { ids: string[] }) {
  const [shown, setShown] = useState(30);
  if (ids.length < 2) return <p class="chain">Each arrow leads from an issue to one that waits for it.</p>;
  return (
    <nav class="chain" aria-label="Longest chain">
      <b>Longest chain, {ids.length}</b>
      <ol>
        {ids.slice(0, shown).map((id) => (
          <li key={id}>
            <IssueLink id={id} />
          </li>
        ))}
      </ol>
      <More left={ids.length - shown} onClick={() => setShown(shown * 10)} />
    </nav>
  );
}
