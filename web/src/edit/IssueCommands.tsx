import { useCommands } from "../state/commands";
import { words } from "../state/format";
import { editable } from "../state/project";
import { freshHref, go } from "../state/route";
import { targets } from "../state/selection";
import { announce } from "../state/toasts";
import { artifacts } from "../state/vocabulary";
import * as actions from "./actions";

const edits: [label: string, run: (ids: string[]) => unknown, key?: string][] = [
  ["Set status…", actions.pickStatus, "s"],
  ["Set priority…", actions.pickPriority, "p"],
  ["Assign…", actions.pickAssignee, "a"],
  ["Change labels…", actions.pickLabel, "l"],
  ["Set type…", actions.pickType, "t"],
  ["Set parent…", actions.pickParent, "P"],
  ["Add a blocker…", actions.pickBlocker, "b"],
  ["Defer…", actions.pickDefer, "d"],
  ["Set due date…", actions.pickDue, "D"],
  ["Set estimate…", actions.pickEstimate],
  ...artifacts.map((key): [string, actions.Action] => [`Set ${words(key)}…`, actions.pickArtifact(key)]),
  ["Close…", actions.pickClose, "C"],
  ["Retry…", actions.pickRetry, "r"],
  ["Reopen", actions.reopen, "O"],
  ["Delete", actions.remove, "Mod+Backspace"],
];

async function copyIDs() {
  await navigator.clipboard.writeText(targets().join(" "));
  announce("Copied");
}

/** The commands for the selection, the open issue or the one under the cursor. */
export function IssueCommands() {
  const any = () => targets().length > 0;
  useCommands([
    ...edits.map(([label, run, key]) => ({
      label,
      group: "Issue" as const,
      keys: key ? [key] : [],
      when: () => editable.value && any(),
      run: () => run(targets()),
    })),
    { label: "Copy id", group: "Issue", keys: ["y"], when: any, run: copyIDs },
    {
      label: "Show in the graph",
      group: "Issue",
      keys: ["G"],
      when: any,
      run: () => go(freshHref("graph", { root: targets()[0] ?? null })),
    },
  ]);
  return null;
}
