import { useState } from "preact/hooks";
import { useQuery } from "../api/query";
import type { Params } from "../api/types";
import { LogLine } from "./LogLine";
import { More } from "./More";
import { Refusal } from "./Refusal";

interface Props {
  params: Params<"log">;
  /** The issue whose history this is, which need not be named. */
  of?: string;
  empty: string;
}

export function Log({ params, of, empty }: Props) {
  const [limit, setLimit] = useState(of ? 15 : 40);
  const { data, failure } = useQuery("log", { ...params, limit: limit + 1 });
  if (failure) return <Refusal failure={failure} />;
  if (!data) return null;
  if (data.length === 0) return <p class="none">{empty}</p>;
  return (
    <>
      <ol class="log">
        {data.slice(0, limit).map((entry) => (
          <LogLine key={entry.op} entry={entry} of={of} />
        ))}
      </ol>
      {data.length > limit && <More onClick={() => setLimit(limit * 3)} />}
    </>
  );
}
