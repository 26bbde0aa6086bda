import { useLayoutEffect } from "preact/hooks";
import { useCommands } from "../state/commands";
import { go, issueHref, opened } from "../state/route";
import { pointed } from "../state/selection";

const links = () => [...document.querySelectorAll<HTMLElement>("main [data-id] a.open, main a.open[data-id]")];

const holder = (link: Element) => link.closest<HTMLElement>("[data-id]");

/** The link that had the focus last. An issue may have several. */
let last: Element | null = null;

/** Goes to the nearest issue in a direction, and prefers one that is straight ahead. */
function step(dx: number, dy: number) {
  const all = links();
  const from = all.find((link) => link === last) ?? all.find((link) => holder(link)?.dataset.id === pointed.value);
  const origin = from && holder(from)?.getBoundingClientRect();
  const distance = (link: HTMLElement) => {
    const box = holder(link)?.getBoundingClientRect();
    if (!box || !origin) return 0;
    const [x, y] = [box.left - origin.left, box.top - origin.top];
    const ahead = x * dx + y * dy;
    return ahead < 2 ? Number.POSITIVE_INFINITY : ahead + 4 * Math.abs(x * dy + y * dx);
  };
  const [nearest] = all
    .map((link) => ({ link, away: distance(link) }))
    .filter(({ away }) => Number.isFinite(away))
    .sort((a, b) => a.away - b.away);
  if (!nearest) return;
  nearest.link.focus({ preventScroll: true });
  holder(nearest.link)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (opened.value && pointed.value) go(issueHref(pointed.value), true);
}

/** Moves among the issues of a view that is no single list. The focus is its cursor. */
export function useSpatialKeys() {
  useLayoutEffect(() => {
    const point = ({ target }: Event) => {
      const id = target instanceof Element && target.closest("main") ? holder(target)?.dataset.id : undefined;
      if (!id) return;
      last = target as Element;
      pointed.value = id;
    };
    addEventListener("focusin", point);
    return () => {
      removeEventListener("focusin", point);
      pointed.value = null;
    };
  }, []);
  useCommands([
    { label: "Down", group: "Move", keys: ["j", "ArrowDown"], run: () => step(0, 1) },
    { label: "Up", group: "Move", keys: ["k", "ArrowUp"], run: () => step(0, -1) },
    { label: "Left", group: "Move", keys: ["ArrowLeft"], run: () => step(-1, 0) },
    { label: "Right", group: "Move", keys: ["ArrowRight"], run: () => step(1, 0) },
  ]);
}
