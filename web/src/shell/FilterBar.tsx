import {
  ageOptions,
  assigneeOptions,
  labelOptions,
  parentOptions,
  priorityOptions,
  statusOptions,
  textOptions,
  typeOptions,
} from "../edit/options";
import { useCommands } from "../state/commands";
import { type Filter, filterList, isFiltered, sharedParams } from "../state/filters";
import { words } from "../state/format";
import { matching, pick } from "../state/picker";
import { go, href, query } from "../state/route";
import { Icon } from "../ui/Icon";
import { FilterChip } from "./FilterChip";

const sources = {
  status: statusOptions,
  type: typeOptions,
  priority: priorityOptions,
  label: labelOptions,
  assignee: assigneeOptions,
  issue: parentOptions,
  age: ageOptions,
};

function edit(name: string, { label, takes, from }: Filter, event?: Event) {
  const current = query.value.getAll(name);
  if (takes === "flag") return go(href({ [name]: current.length ? null : "true" }));
  const toggled = (value: string) => (current.includes(value) ? current.filter((other) => other !== value) : [...current, value]);
  const choose = (value: string) => go(href({ [name]: takes === "many" ? toggled(value) : value }));
  pick({ title: label, options: (from ? sources[from] : textOptions)(choose, current) }, event);
}

function add(event?: Event) {
  const options = filterList.map(([name, filter]) => ({
    label: filter.label,
    checked: query.value.has(name),
    run: () => edit(name, filter),
  }));
  pick({ title: "Filter by", options: (typed) => matching(options, typed) }, event);
}

const clear = () => go(href(Object.fromEntries(sharedParams.map((name) => [name, null]))));

function shown(name: string, { takes, from }: Filter) {
  const spell = (value: string) => (from === "priority" ? value.replace(/^\d/, "P$&") : from === "status" ? words(value) : value);
  return takes === "flag" ? "" : query.value.getAll(name).map(spell).join(", ");
}

const noEpic: [string, Filter] = ["no_epic", { label: "In no epic", takes: "flag" }];

export function FilterBar({ withLane }: { withLane: boolean }) {
  useCommands([
    { label: "Filter…", group: "View", keys: ["f"], run: () => add() },
    { label: "Clear filters", group: "View", keys: ["F"], when: () => isFiltered.value, run: clear },
  ]);
  return (
    <>
      {[...filterList, ...(withLane ? [noEpic] : [])]
        .filter(([name]) => query.value.has(name))
        .map(([name, filter]) => (
          <FilterChip
            key={name}
            label={filter.label}
            value={shown(name, filter)}
            onEdit={(event) => edit(name, filter, event)}
            onRemove={() => go(href({ [name]: null }))}
          />
        ))}
      <button type="button" class="button quiet" onClick={add}>
        <Icon name="filter" />
        Filter
      </button>
    </>
  );
}
