import { useState } from "preact/hooks";
import type { Failure } from "../../api/rpc";
import { useCommands } from "../../state/commands";
import { NoIssues } from "../../ui/NoIssues";
import { Refusal } from "../../ui/Refusal";
import { Column } from "./Column";
import { stages, stagesAfter } from "./stages";

export function Columns() {
  const [active, setActive] = useState({ stage: "ready", byKey: false });
  const [found, setFound] = useState<Record<string, { any: boolean; failure?: Failure }>>({});
  const step = (by: 1 | -1) => {
    const stage = stagesAfter(active.stage, by).find((stage) => found[stage]?.any);
    if (stage) setActive({ stage, byKey: true });
  };
  useCommands([
    { label: "Left", group: "Move", keys: ["ArrowLeft"], run: () => step(-1) },
    { label: "Right", group: "Move", keys: ["ArrowRight"], run: () => step(1) },
  ]);
  const failure = found.ready?.failure;
  const empty = stages.every((stage) => found[stage]?.any === false);
  return (
    <>
      {failure ? <Refusal failure={failure} /> : empty && <NoIssues />}
      <div class="columns" hidden={empty}>
        {stages.map((stage) => (
          <Column
            key={stage}
            stage={stage}
            active={active.stage === stage ? active : undefined}
            onPoint={() => active.stage !== stage && setActive({ stage, byKey: false })}
            onFound={(state) => setFound((before) => ({ ...before, [stage]: state }))}
          />
        ))}
      </div>
    </>
  );
}
