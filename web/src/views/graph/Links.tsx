import type { Result } from "../../api/types";
import { box, chainLinks, type Layout, linkKey, type Point, turned } from "./shape";

interface Props {
  graph: Result<"dep.graph">;
  layout: Layout;
  isNear: (place: Point) => boolean;
}

/** Runs level past each column on the way, and ends in an arrowhead. */
function curve(points: Point[], down: boolean) {
  const { x: length, y: breadth } = turned({ x: box.width, y: box.height }, down);
  const [from = { x: 0, y: 0 }, to = from, ...bends] = points.map((point) => turned(point, down));
  const xy = (x: number, y: number) => (down ? `${y} ${x}` : `${x} ${y}`);
  let at = { x: from.x + length, y: from.y + breadth / 2 };
  let path = `M${xy(at.x, at.y)}`;
  const reach = (x: number, y: number) => `C${xy((at.x + x) / 2, at.y)} ${xy((at.x + x) / 2, y)} ${xy(x, y)}`;
  for (const { x, y } of to.x > from.x ? bends : []) {
    path += `${reach(x - length / 2, y)}l${xy(length, 0)}`;
    at = { x: x + length / 2, y };
  }
  return `${path}${reach(to.x - 7, to.y + breadth / 2)}l${xy(5, 0)}m${xy(-4, -4)}l${xy(4, 4)}l${xy(-4, 4)}`;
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
          <path
            key={key}
            data-type={types.get(key)}
            data-chain={onChain.has(key)}
            d={curve([from, to, ...(layout.bends[i] ?? [])], layout.down)}
          />
        );
      })}
    </svg>
  );
}
