import type { Result } from "../../api/types";

export const box = { width: 208, height: 72 };

export interface Point {
  x: number;
  y: number;
}

export type Size = typeof box;

/** Mirrors a point in the diagonal, for a layout that runs down. */
export const turned = (at: Point, down: boolean) => (down ? { x: at.y, y: at.x } : at);

/** All that a layout depends on. */
export interface Shape {
  ids: string[];
  links: [first: string, next: string][];
  room: { width: number };
}

export interface Layout extends Size {
  /** Whether links run down, and not to the right. */
  down: boolean;
  places: Map<string, Point>;
  links: Shape["links"];
  /** The points that each link passes through. */
  bends: Point[][];
}

export const linkKey = (first: string, next: string) => `${first}\n${next}`;

/** More lines than this into the root say nothing that the heading does not. */
const mostIntoRoot = 12;

/** Leaves out the lines to a parent that would only crowd the picture. */
export function shapeOf({ nodes, links, chain }: Result<"dep.graph">, root: string | null): Omit<Shape, "room"> {
  const toParent = links.filter(({ type }) => type === "parent-child");
  const parentOf = new Map(toParent.map(({ first, next }) => [first, next]));
  const leadsOn = new Set(
    links
      .filter(({ type, first, next }) => type === "blocks" && parentOf.get(first) === parentOf.get(next))
      .map(({ first }) => first),
  );
  const crowded = toParent.filter(({ first, next }) => next === root && !leadsOn.has(first)).length > mostIntoRoot;
  const onChain = chainLinks(chain);
  const drawn = links.filter(
    ({ type, first, next }) =>
      type !== "parent-child" || onChain.has(linkKey(first, next)) || !(leadsOn.has(first) || (crowded && next === root)),
  );
  return { ids: nodes.map(({ id }) => id).sort(), links: drawn.map(({ first, next }): [string, string] => [first, next]).sort() };
}

export const chainLinks = (chain: string[]) => new Set(chain.slice(1).map((id, i) => linkKey(chain[i] ?? "", id)));
