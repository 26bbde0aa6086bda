import { connection } from "../api/feed";
import { warnings } from "../api/warnings";
import { project } from "../state/project";
import { stored } from "../state/stored";
import { CommandLine } from "../ui/CommandLine";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";

const dismissed = stored<string[]>("dismissed", []);

export function Banners() {
  const warning = warnings.value.find(({ message }) => !dismissed.value.includes(message));
  const dismiss = (message: string) => {
    dismissed.value = [...dismissed.value, message];
  };
  return (
    <div class="banners" role="status">
      {connection.value === "away" && (
        <p class="bad">
          <Icon name="alert" />
          <span>The server is away, so this may be out of date. The page catches up when it is back.</span>
          <CommandLine line="cr board" />
        </p>
      )}
      {project.value?.in_place && (
        <p>
          <Icon name="lock" />
          <span>These issues are read from .beads as it is. To edit them here, import them.</span>
          <CommandLine line="cr import-beads" />
        </p>
      )}
      {warning && (
        <p class="warn">
          <Icon name="alert" />
          <span>{[warning.message, warning.hint].filter(Boolean).join("; ")}</span>
          <IconButton icon="close" label="Dismiss the warning" onClick={() => dismiss(warning.message)} />
        </p>
      )}
    </div>
  );
}
