import { useCommands } from "../../state/commands";
import { searched } from "../../state/filters";
import { matching, pick } from "../../state/picker";
import { go, href, query } from "../../state/route";
import { Icon } from "../../ui/Icon";

const orders: Record<string, string> = {
  priority: "Priority",
  impact: "Impact",
  updated: "Last active",
  created: "Oldest",
  id: "Id",
};

function choose(event?: Event) {
  const reversed = query.value.has("reverse");
  const options = [
    ...Object.entries(orders).map(([sort, label]) => ({
      label,
      checked: query.value.get("sort") === sort,
      detail: sort === "impact" ? "unblocks the most" : "",
      run: () => go(href({ sort })),
    })),
    { label: "Reverse the order", checked: reversed, run: () => go(href({ reverse: reversed ? null : "true" })) },
  ];
  pick({ title: "Sort by", options: (typed) => matching(options, typed) }, event);
}

export function SortButton() {
  useCommands([{ label: "Sort by…", group: "View", keys: ["S"], run: () => choose() }]);
  const name = orders[query.value.get("sort") ?? ""] ?? (searched.value.trim() ? "Best match" : "Priority");
  return (
    <button type="button" class="button quiet" aria-label={`Sort by: ${name}`} onClick={choose}>
      <Icon name={query.value.has("reverse") ? "reversed" : "sort"} />
      <span class="order">{name}</span>
    </button>
  );
}
