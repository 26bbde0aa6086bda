import { useRef } from "preact/hooks";
import { useCommands } from "../state/commands";
import { searched } from "../state/filters";
import { go, href } from "../state/route";
import { Icon } from "../ui/Icon";
import { Keys } from "../ui/Keys";

const search = (text: string) => go(href({ q: text || null }), true);

function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
  if (event.isComposing || !["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
  if (event.key === "Escape") search("");
  event.preventDefault();
  event.currentTarget.blur();
  if (event.key !== "Escape") document.querySelector<HTMLElement>("main a.open")?.focus();
}

export function SearchBox() {
  const input = useRef<HTMLInputElement>(null);
  useCommands([{ label: "Search this view", group: "Move", keys: ["/"], run: () => input.current?.select() }]);
  return (
    <label class="search-box">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search issues"
        placeholder="Search"
        spellcheck={false}
        value={searched.value}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Keys keys="/" />
    </label>
  );
}
