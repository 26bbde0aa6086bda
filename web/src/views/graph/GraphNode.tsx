import type { Result } from "../../api/types";
import { number } from "../../state/format";
import { href, issueHref } from "../../state/route";
import { standsFor } from "../../state/selection";
import { StatusIcon } from "../../ui/StatusIcon";
import { box, type Point } from "./shape";

interface Props {
  node: Result<"dep.graph">["nodes"][number];
  place: Point;
  isRoot: boolean;
  onChain: boolean;
}

export function GraphNode({ node: { id, title, status, stage, issue_type, folded }, place, isRoot, onChain }: Props) {
  return (
    <div
      class={`node ${status === "closed" ? "faded" : ""}`}
      style={{ left: `${place.x}px`, top: `${place.y}px`, width: `${box.width}px`, height: `${box.height}px` }}
      {...standsFor(id)}
      data-root={isRoot}
      data-chain={onChain}
    >
      <div class="top">
        <StatusIcon status={status} stage={stage} />
        <span class="id clip">{id}</span>
        {folded > 0 ? (
          <a class="chip" href={href({ root: id })} title="Draw what is inside it">
            +{number(folded)} inside
          </a>
        ) : (
          issue_type !== "task" && <span class={`type type-${issue_type}`}>{issue_type}</span>
        )}
      </div>
      <a class="open" href={issueHref(id)} title={title} draggable={false}>
        {title}
      </a>
    </div>
  );
}
