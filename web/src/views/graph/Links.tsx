import type { Result } from "../../api/types";
import { box, chainLinks, type Layout, linkKey, type Point } from "./shape";

interface Props {
  graph: Result<"dep.graph">;
  layout: Layout;
  isNear: (place: Point) => boolean;
}

/** Runs level past each column on the way, and ends in an arrowhead. */
function curve(from: Point, bends: Point[], to: Point) {
  let at = { x: from.x + box.width, y: from.y + box.height / 2 };
  let path = `M${at.x} ${at.y}`;
  const reach = (x: number, y: number) => `C${(at.x + x) / 2} ${at.y} ${(at.x + x) / 2} ${y} ${x} ${y}`;
  for (const { x, y } of to.x > from.x ? bends : []) {
    path += `${reach(x - box.width / 2, y)}h${box.width}`;
    at = { x: x + box.width / 2, y };
  }
  return `${path}${reach(to.x - 7, to.y + box.height / 2)}h5m-4 -4l4 4l-4 4`;
}

export function Links({ graph, layout, isNear }: Props) {
  const types = new Map(graph.links.map(({ first, next, type }) => [linkKey(first, next), type]));
  const onChain = chainLinks(graph.chain);
  return (
    <svg class="links" aria-hidden="true">
      {layout.links.map(([first, next], i) => {
        const [key, from, to] = [linkKey(first, next), layout.places.get(first), layout.places.get(next)];
        if (!from || !to || !(isNear(from) || isNear(to))) return null;
        return (
          <path key={key} data-type={types.get(key)} data-chain={onChain.has(key)} d={curve(from, layout.bends[i] ?? [], to)} />
        );
      })}
    </svg>
  );
}
