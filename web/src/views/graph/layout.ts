import dagre from "@dagrejs/dagre";
import { box, type Layout, type Point, type Shape } from "./shape";

const gap = { x: 56, y: 14 };

/** dagre's time grows far faster than the graph does. */
const mostForDagre = 400;

function byDagre(ids: string[], links: Shape["links"]): Pick<Layout, "places" | "bends"> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: gap.x, nodesep: gap.y, edgesep: gap.y });
  // dagre keeps nodes in plain objects, where an issue's id could name a built-in property.
  const key = new Map(ids.map((id, i) => [id, `n${i}`]));
  const keyOf = (id: string) => key.get(id) ?? "";
  for (const id of ids) graph.setNode(keyOf(id), { ...box });
  for (const [first, then] of links) graph.setEdge(keyOf(first), keyOf(then), {});
  dagre.layout(graph);
  const corner = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: x - box.width / 2, y: y - box.height / 2 });
  return {
    places: new Map(ids.map((id) => [id, corner(graph.node(keyOf(id)))])),
    // Every other point is level with a column, and those are the ones that keep a link clear of the boxes.
    bends: links.map(([first, then]) =>
      (graph.edge(keyOf(first), keyOf(then)).points ?? []).slice(1, -1).filter((_: Point, i: number) => i % 2),
    ),
  };
}

/** Puts each issue one column after the last that comes before it. */
function byRank(ids: string[], links: Shape["links"]): Pick<Layout, "places" | "bends"> {
  const nodes = new Map(ids.map((id) => [id, { id, waits: 0, rank: 0, next: [] as string[] }]));
  for (const [first, then] of links) {
    nodes.get(first)?.next.push(then);
    const later = nodes.get(then);
    if (later) later.waits++;
  }
  const queue = [...nodes.values()].filter((node) => node.waits === 0);
  for (const node of queue) {
    for (const later of node.next.flatMap((id) => nodes.get(id) ?? [])) {
      later.rank = Math.max(later.rank, node.rank + 1);
      later.waits--;
      if (later.waits === 0) queue.push(later);
    }
  }
  const filled: number[] = [];
  const places = new Map<string, Point>();
  for (const { id, rank } of new Set([...queue, ...nodes.values()])) {
    const row = filled[rank] ?? 0;
    filled[rank] = row + 1;
    places.set(id, { x: rank * (box.width + gap.x), y: row * (box.height + gap.y) });
  }
  return { places, bends: [] };
}

function extent(places: Map<string, Point>) {
  let [width, height] = [0, 0];
  for (const { x, y } of places.values()) [width, height] = [Math.max(width, x + box.width), Math.max(height, y + box.height)];
  return { width, height };
}

/** Lays out the linked issues from left to right, and the others in a grid below them. */
function layOut({ ids, links }: Shape): Layout {
  const linked = new Set(links.flat());
  const small = linked.size <= mostForDagre && links.length <= 2 * mostForDagre;
  const { places, bends } = (small ? byDagre : byRank)([...linked], links);
  const above = extent(places);
  const across = Math.max(4, Math.min(8, Math.floor(above.width / (box.width + gap.y))));
  for (const [i, id] of ids.filter((id) => !linked.has(id)).entries()) {
    const y = (above.height && above.height + gap.x) + Math.floor(i / across) * (box.height + gap.y);
    places.set(id, { x: (i % across) * (box.width + gap.y), y });
  }
  return { places, bends, links, ...extent(places) };
}

addEventListener("message", (event: MessageEvent<Shape>) => postMessage(layOut(event.data)));
