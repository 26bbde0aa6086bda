import { undo } from "../api/write";
import { startIssue } from "../edit/NewIssue";
import { type Command, useCommands } from "../state/commands";
import { viewHref } from "../state/filters";
import { capital } from "../state/format";
import { editable } from "../state/project";
import { go, href, issueHref, opened, views } from "../state/route";
import { pointed, select, selection, toggle } from "../state/selection";
import { dismiss, toast } from "../state/toasts";
import { showHelp } from "./Help";
import { openPalette } from "./palette";

function stepBack() {
  if (toast.value?.failure) dismiss();
  else if (opened.value) go(href({ issue: null }));
  else if (selection.value.size) select([]);
  else dismiss();
}

export function AppCommands() {
  const pointing = () => !!pointed.value;
  useCommands([
    ...views.map(
      (name): Command => ({
        label: `Go to ${capital(name)}`,
        group: "Go",
        keys: [`g ${name[0]}`],
        run: () => go(viewHref(name)),
      }),
    ),
    { label: "Create an issue", group: "General", keys: ["c"], when: () => editable.value, run: () => startIssue() },
    { label: "Undo", group: "General", keys: ["u", "Mod+z"], when: () => editable.value, run: () => undo() },
    { label: "Show the keys", group: "General", keys: ["?"], run: showHelp },
    { label: "Commands and search", group: "Move", keys: ["Mod+k"], run: openPalette },
    {
      label: "Open the issue",
      group: "Move",
      keys: ["Enter", "o"],
      when: pointing,
      run: () => go(issueHref(pointed.value ?? "")),
    },
    { label: "Select the issue", group: "Move", keys: ["x"], when: pointing, run: () => toggle(pointed.value ?? "") },
    { label: "Close, or clear the selection", group: "Move", keys: ["Escape"], run: stepBack },
  ]);
  return null;
}
