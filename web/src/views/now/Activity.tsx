import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Entry, Params } from "../../api/types";
import { More } from "../../ui/More";
import { News } from "./News";

/** The log by issue, since a fleet's writes in their own order are one issue's line after another's. */
export function Activity({ params }: { params: Params<"log"> }) {
  const [limit, setLimit] = useState(params.since ? 60 : 15);
  const { data = [] } = useQuery("log", { ...params, limit: limit + 1 });
  const byIssue = new Map<string, Entry[]>();
  for (const entry of data.slice(0, limit)) {
    const id = entry.issues[0]?.id ?? "";
    byIssue.set(id, [...(byIssue.get(id) ?? []), entry]);
  }
  return (
    <>
      <ol class="activity">
        {[...byIssue].map(([id, entries]) => (
          <News key={id} id={id} entries={entries} />
        ))}
      </ol>
      {data.length > limit && <More onClick={() => setLimit(limit * 3)} />}
    </>
  );
}
