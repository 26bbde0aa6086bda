import "./graph.css";
import { useQuery } from "../../api/query";
import { issueOptions, orNone } from "../../edit/options";
import { ViewHeader } from "../../shell/ViewHeader";
import { useCommands } from "../../state/commands";
import { count } from "../../state/format";
import { pick } from "../../state/picker";
import { go, href, query } from "../../state/route";
import { CommandLine } from "../../ui/CommandLine";
import { Empty } from "../../ui/Empty";
import { Icon } from "../../ui/Icon";
import { Refusal } from "../../ui/Refusal";
import { Canvas } from "./Canvas";

const mostNodes = 150;

function chooseRoot(event?: Event) {
  const options = orNone(
    issueOptions({ type: ["epic", "feature"], all: true, sort: "updated" }),
    "All that waits",
  )((root) => go(href({ root: root || null, epic: null })));
  pick({ title: "Graph of", placeholder: "Search for an epic or an issue", options }, event);
}

export function GraphView() {
  const root = query.value.get("root") ?? query.value.get("epic");
  const { data, asked, failure } = useQuery("dep.graph", { ...(root && { id: root }), most: mostNodes });
  useCommands([{ label: "Choose what to draw…", group: "View", keys: ["f"], run: () => chooseRoot() }]);
  const title = data?.nodes.find(({ id }) => id === root)?.title ?? root ?? "All that waits";
  return (
    <>
      <ViewHeader
        count={
          data?.nodes.length
            ? count(
                data.nodes.reduce((sum, node) => sum + 1 + node.folded, 0),
                "issue",
              )
            : ""
        }
      >
        <button type="button" class="button root" onClick={chooseRoot}>
          <span class="clip">{title}</span>
          <Icon name="down" />
        </button>
      </ViewHeader>
      {failure && <Refusal failure={failure} />}
      {data?.nodes.length === 0 && (
        <Empty icon="graph" title="Nothing waits for anything">
          <p>Choose an epic above to see its work, or make one issue wait for another.</p>
          <CommandLine line="cr dep add ISSUE BLOCKER" />
        </Empty>
      )}
      {!!data?.nodes.length && <Canvas key={asked?.id} graph={data} root={asked?.id ?? null} />}
    </>
  );
}
