import dagre from "@dagrejs/dagre";
import { box, type Layout, type Point, type Shape, type Size, turned } from "./shape";

const gap = { along: 48, across: 16 };

/** dagre's time grows far faster than the graph does. */
const mostForDagre = 400;

/** Both ways to lay out run from left to right. */
type Method = (ids: string[], links: Shape["links"], size: Size) => Pick<Layout, "places" | "bends">;

const byDagre: Method = (ids, links, size) => {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: gap.along, nodesep: gap.across, edgesep: gap.across });
  // dagre keeps nodes in plain objects, where an issue's id could name a built-in property.
  const key = new Map(ids.map((id, i) => [id, `n${i}`]));
  const keyOf = (id: string) => key.get(id) ?? "";
  for (const id of ids) graph.setNode(keyOf(id), { ...size });
  for (const [first, next] of links) graph.setEdge(keyOf(first), keyOf(next), {});
  dagre.layout(graph);
  const corner = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: x - size.width / 2, y: y - size.height / 2 });
  return {
    places: new Map(ids.map((id) => [id, corner(graph.node(keyOf(id)))])),
    // Every other point is level with a column, and those are the ones that keep a link clear of the boxes.
    bends: links.map(([first, next]) =>
      (graph.edge(keyOf(first), keyOf(next)).points ?? []).slice(1, -1).filter((_: Point, i: number) => i % 2),
    ),
  };
};

/** Puts each issue one column after the last that comes before it. */
const byRank: Method = (ids, links, size) => {
  const nodes = new Map(ids.map((id) => [id, { id, waits: 0, rank: 0, next: [] as string[] }]));
  for (const [first, next] of links) {
    nodes.get(first)?.next.push(next);
    const later = nodes.get(next);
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
    places.set(id, { x: rank * (size.width + gap.along), y: row * (size.height + gap.across) });
  }
  return { places, bends: [] };
};

/** Parts the links into sets that share no issue. Laid out one by one, many small sets cost little. */
function islands(links: Shape["links"]): Shape["links"][] {
  const touching = new Map<string, Shape["links"]>();
  for (const link of links) {
    for (const id of link) touching.get(id)?.push(link) ?? touching.set(id, [link]);
  }
  return [...touching.keys()].flatMap((start) => {
    const [ids, found] = [new Set([start]), new Set<Shape["links"][number]>()];
    for (const id of ids) {
      for (const link of touching.get(id) ?? []) {
        found.add(link);
        ids.add(link[0]).add(link[1]);
      }
      touching.delete(id);
    }
    return found.size ? [[...found]] : [];
  });
}

function layOutIsland(links: Shape["links"], down: boolean, ids = [...new Set(links.flat())]): Layout {
  const method = links.length > 1 && links.length <= mostForDagre ? byDagre : byRank;
  const { places, bends } = method(ids, links, down ? { width: box.height, height: box.width } : box);
  const island: Layout = {
    down,
    links,
    places,
    bends: links.map((_, i) => (bends[i] ?? []).map((at) => turned(at, down))),
    width: 0,
    height: 0,
  };
  for (const [id, at] of places) {
    const { x, y } = turned(at, down);
    places.set(id, { x, y });
    [island.width, island.height] = [Math.max(island.width, x + box.width), Math.max(island.height, y + box.height)];
  }
  return island;
}

/** Sets the islands in rows, the largest first, and after them the issues with no link. */
function layOut({ ids, links, room }: Shape, down: boolean): Layout {
  const linked = new Set(links.flat());
  const parts = [
    ...islands(links)
      .sort((a, b) => b.length - a.length)
      .map((some) => layOutIsland(some, down)),
    ...ids.filter((id) => !linked.has(id)).map((id) => layOutIsland([], down, [id])),
  ];
  const widest = parts.reduce((most, { width }) => Math.max(most, width), room.width);
  const whole: Layout = { down, width: 0, height: 0, places: new Map(), links: [], bends: [] };
  let corner = { x: 0, y: 0 };
  for (const part of parts) {
    const apart = part.links.length ? gap.along : gap.across;
    if (corner.x + part.width > widest) corner = { x: 0, y: whole.height + (corner.y ? apart : gap.along) };
    const moved = ({ x, y }: Point) => ({ x: x + corner.x, y: y + corner.y });
    for (const [id, at] of part.places) whole.places.set(id, moved(at));
    for (const [i, link] of part.links.entries()) {
      whole.links.push(link);
      whole.bends.push(part.bends[i]?.map(moved) ?? []);
    }
    [whole.width, whole.height] = [Math.max(whole.width, corner.x + part.width), Math.max(whole.height, corner.y + part.height)];
    corner.x += part.width + apart;
  }
  return whole;
}

/** Runs the links across, unless that is too wide for the screen and running them down is less so. */
function best(shape: Shape): Layout {
  const across = layOut(shape, false);
  if (across.width <= shape.room.width) return across;
  const down = layOut(shape, true);
  return down.width < across.width ? down : across;
}

addEventListener("message", (event: MessageEvent<Shape>) => postMessage(best(event.data)));
