import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../api/write";
import { focusIsInPanel } from "./selection";

export interface Command {
  label: string;
  group: "Go" | "Move" | "Issue" | "View" | "General";
  /** As KeyboardEvent.key has them, after any "Mod+" or "Shift+". A space parts two that follow one another. */
  keys?: string[];
  /** Whether it applies now. */
  when?: () => boolean;
  run: () => unknown;
}

const sources: { current: Command[] }[] = [];

/** Offers commands to the keyboard, the palette and the help, while the component is mounted. */
export function useCommands(commands: Command[]) {
  const source = useRef(commands);
  source.current = commands;
  useLayoutEffect(() => {
    sources.push(source);
    return () => void sources.splice(sources.indexOf(source), 1);
  }, []);
}

export const allCommands = () => sources.flatMap((source) => source.current);

export const applies = (command: Command) => command.when?.() ?? true;

function keyOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) {
  return (ctrlKey || metaKey ? "Mod+" : "") + (shiftKey && key.length > 1 ? "Shift+" : "") + (key === " " ? "Space" : key);
}

/** Whether the focused element has its own use for the key. */
function isTaken(key: string, target: EventTarget | null) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog")) return true;
  if (target.matches("textarea, input:not([type=checkbox])")) return key !== "Mod+k";
  if (key === "Enter") return target.matches("a, button, summary");
  return focusIsInPanel() && /^(Arrow|Page|Home|End|Mod\+a)/.test(key);
}

let pending = "";

addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (event.defaultPrevented || event.altKey || event.isComposing || event.key === "Shift" || isTaken(key, event.target)) return;
  const typed = pending + key;
  const commands = allCommands().filter(applies);
  const command = commands.findLast(({ keys }) => keys?.includes(typed));
  pending = !command && commands.some(({ keys }) => keys?.some((other) => other.startsWith(`${typed} `))) ? `${typed} ` : "";
  if (!command) return;
  event.preventDefault();
  // A key that is held down goes on moving, but does not go on writing.
  if (!event.repeat || command.group === "Move") attempt(command.run());
});
