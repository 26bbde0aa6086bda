import { named } from "../edit/actions";
import { issueOptions } from "../edit/options";
import { allCommands, applies, type Command } from "../state/commands";
import { matching, pick } from "../state/picker";
import { go, issueHref } from "../state/route";
import { targets } from "../state/selection";

const order: Command["group"][] = ["Issue", "View", "Go", "General"];

export function openPalette() {
  const about = targets();
  const commands = order
    .flatMap((group) => allCommands().filter((command) => command.group === group && applies(command)))
    .map(({ label, keys, run }) => ({ label, run, keys: keys?.[0] }));
  const issues = issueOptions()((id) => go(issueHref(id)));
  pick({
    title: about.length ? `Commands · ${named(about)}` : "Commands and search",
    placeholder: "Type a command, or search for an issue",
    options: async (typed) => [...matching(commands, typed), ...(typed.trim() ? await issues(typed) : [])],
  });
}
