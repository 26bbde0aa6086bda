import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Result } from "../../api/types";
import { useCommands } from "../../state/commands";
import { IconButton } from "../../ui/IconButton";
import { useSpatialKeys } from "../../ui/useSpatialKeys";
import { Chain } from "./Chain";
import { GraphNode } from "./GraphNode";
import { Links } from "./Links";
import { box, type Point, shapeOf } from "./shape";
import { useLayout } from "./useLayout";

const margin = 32;
const scales = { least: 0.25, legible: 0.8, most: 1.5 };

/** Past this many nodes, only those near the screen are drawn. */
const mostDrawn = 400;
const tile = 1000;

function pan({ buttons, pointerType, movementX, movementY, currentTarget }: PointerEvent & { currentTarget: HTMLElement }) {
  if (buttons === 1 && pointerType === "mouse") currentTarget.scrollBy(-movementX, -movementY);
}

export function Canvas({ graph, root }: { graph: Result<"dep.graph">; root: string | null }) {
  const frame = useRef<HTMLDivElement>(null);
  const shape = useMemo(() => shapeOf(graph, root), [graph, root]);
  const layout = useLayout(shape, () => (frame.current?.clientWidth || innerWidth) - 2 * margin);
  const [scale, setScale] = useState(1);
  const [corner, setCorner] = useState({ x: 0, y: 0 });
  /** The point of the drawing that a zoom leaves in the middle. */
  const middle = useRef<Point | null>(null);
  const zoom = (to: number) => {
    const { scrollLeft = 0, scrollTop = 0, clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    middle.current = { x: (scrollLeft + clientWidth / 2 - margin) / scale, y: (scrollTop + clientHeight / 2 - margin) / scale };
    setScale(Math.max(scales.least, Math.min(to, scales.most)));
  };
  const fit = (least: number) => {
    if (!layout || !frame.current) return;
    const { clientWidth, clientHeight } = frame.current;
    zoom(Math.max(least, Math.min(1, (clientWidth - 2 * margin) / layout.width, (clientHeight - 2 * margin) / layout.height)));
  };
  // A later layout keeps the zoom and the place that the user chose.
  useLayoutEffect(() => {
    fit(scales.legible);
    // The graph of a long epic opens where its work is, and not among what is closed.
    const start = layout?.places.get(graph.chain[0] ?? root ?? "");
    middle.current = start ? { x: start.x + box.width / 2, y: start.y + 2 * box.height } : null;
  }, [!layout]);
  useLayoutEffect(() => {
    const [at, view] = [middle.current, frame.current];
    if (at) view?.scrollTo(at.x * scale + margin - view.clientWidth / 2, at.y * scale + margin - view.clientHeight / 2);
  }, [scale, !layout]);
  useSpatialKeys();
  useCommands([
    { label: "Zoom in", group: "View", keys: ["+", "="], run: () => zoom(scale * 1.25) },
    { label: "Zoom out", group: "View", keys: ["-"], run: () => zoom(scale / 1.25) },
    { label: "Fit the graph", group: "View", keys: ["0"], run: () => fit(0) },
  ]);

  const large = graph.nodes.length > mostDrawn;
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const [x, y] = [Math.floor(currentTarget.scrollLeft / tile) * tile, Math.floor(currentTarget.scrollTop / tile) * tile];
    if (large && (x !== corner.x || y !== corner.y)) setCorner({ x, y });
  };
  const isNear = ({ x, y }: Point) =>
    !large ||
    ((x + 2 * box.width) * scale > corner.x - margin &&
      (y + 2 * box.height) * scale > corner.y - margin &&
      x * scale < corner.x + tile + innerWidth &&
      y * scale < corner.y + tile + innerHeight);
  const onChain = new Set(graph.chain.length > 1 ? graph.chain : []);
  return (
    <div class="graph">
      <div ref={frame} class="frame" onPointerMove={pan} onScroll={onScroll}>
        {layout ? (
          <div class="extent" style={{ width: `${layout.width * scale}px`, height: `${layout.height * scale}px` }}>
            <div class="drawing" style={{ transform: `scale(${scale})` }}>
              <Links graph={graph} layout={layout} isNear={isNear} />
              {graph.nodes.map((node) => {
                const place = layout.places.get(node.id);
                return (
                  place &&
                  isNear(place) && (
                    <GraphNode key={node.id} node={node} place={place} isRoot={node.id === root} onChain={onChain.has(node.id)} />
                  )
                );
              })}
            </div>
          </div>
        ) : (
          <p class="none">Laying it out…</p>
        )}
      </div>
      <footer>
        <Chain ids={graph.chain} />
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(scale / 1.25)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(scale * 1.25)} />
        <IconButton icon="fit" label="Fit the graph" onClick={() => fit(0)} />
      </footer>
    </div>
  );
}
