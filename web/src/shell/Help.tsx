import { signal } from "@preact/signals";
import { allCommands, type Command } from "../state/commands";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Keys } from "../ui/Keys";

export const helping = signal(false);

export function showHelp() {
  helping.value = true;
}

function close() {
  helping.value = false;
}

const groups: Command["group"][] = ["General", "Go", "View", "Move", "Issue"];

export function Help() {
  const commands = allCommands().filter(({ keys }) => keys?.length);
  return (
    <Dialog label="Keys" kind="help" onClose={close}>
      <header>
        <h2>Keys</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      <div class="groups">
        {groups.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {commands
                .filter((command) => command.group === group)
                .map(({ label, keys }) => (
                  <div key={label}>
                    <dt>{label}</dt>
                    <dd>
                      <Keys keys={keys?.[0] ?? ""} />
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
