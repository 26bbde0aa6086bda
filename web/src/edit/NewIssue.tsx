import { signal } from "@preact/signals";
import { write } from "../api/write";
import { criteria } from "../state/filters";
import { capital } from "../state/format";
import { pick } from "../state/picker";
import { query } from "../state/route";
import { stored } from "../state/stored";
import { priorities } from "../state/vocabulary";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Keys } from "../ui/Keys";
import { PriorityIcon } from "../ui/PriorityIcon";
import { Refusal } from "../ui/Refusal";
import { assigneeOptions, labelOptions, orNone, parentOptions, priorityOptions, type Source, typeOptions } from "./options";
import { TextArea } from "./TextArea";
import { isSubmitKey, useSubmit } from "./useSubmit";

const blank = { title: "", description: "", type: "task", priority: 2, parent: "", assignee: "", label: [] as string[] };
const draft = stored("draft:new", blank);

export const creating = signal(false);

function change(fields: Partial<typeof blank>) {
  draft.value = { ...draft.value, ...fields };
}

export function startIssue(fields: Partial<typeof blank> = {}) {
  // One that is begun afresh belongs where the view is narrowed to, or it would never show there.
  const { epic = "", parent = epic } = criteria.value;
  if (!draft.value.title && !draft.value.description) draft.value = { ...blank, parent, label: query.value.getAll("label") };
  change(fields);
  creating.value = true;
}

function close() {
  creating.value = false;
}

async function create() {
  const { parent, assignee, ...rest } = draft.value;
  await write("create", { ...rest, ...(parent && { parent }), ...(assignee && { assignee }), fields: ["id"] });
  draft.value = blank;
  close();
}

const chooser = (title: string, source: Source, current: string[], choose: (value: string) => void) => (event: Event) =>
  pick({ title, options: source(choose, current) }, event);

export function NewIssue() {
  const { failure, submit } = useSubmit();
  const { title, description, type, priority, parent, assignee, label } = draft.value;
  const toggleLabel = (name: string) =>
    change({ label: label.includes(name) ? label.filter((other) => other !== name) : [...label, name] });
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void submit(create);
  };
  return (
    <Dialog label="New issue" kind="new-issue" onClose={close}>
      <form onSubmit={onSubmit} onKeyDown={(event) => isSubmitKey(event) && onSubmit(event)}>
        <header>
          <h2>New issue</h2>
          <IconButton icon="close" label="Close, and keep the draft" onClick={close} />
        </header>
        <input
          class="title"
          aria-label="Title"
          placeholder="Title"
          autofocus
          value={title}
          onInput={(event) => change({ title: event.currentTarget.value })}
        />
        <TextArea
          label="Description"
          placeholder="What is to be done, and why"
          value={description}
          onText={(description) => change({ description })}
        />
        <div class="wrap">
          <button type="button" class="button" onClick={chooser("Type", typeOptions, [type], (type) => change({ type }))}>
            {capital(type)}
          </button>
          <button
            type="button"
            class="button"
            onClick={chooser("Priority", priorityOptions, [`${priority}`], (p) => change({ priority: Number(p) }))}
          >
            <PriorityIcon priority={priority} /> {priorities[priority]}
          </button>
          <button
            type="button"
            class="button"
            onClick={chooser("Parent", orNone(parentOptions, "No parent"), [parent], (parent) => change({ parent }))}
          >
            {parent ? `In ${parent}` : "Parent"}
          </button>
          <button
            type="button"
            class="button"
            onClick={chooser("Assignee", orNone(assigneeOptions, "Nobody"), [assignee], (assignee) => change({ assignee }))}
          >
            {assignee || "Assignee"}
          </button>
          <button type="button" class="button" onClick={chooser("Labels", labelOptions, label, toggleLabel)}>
            {label.join(", ") || "Labels"}
          </button>
        </div>
        {failure && <Refusal failure={failure} />}
        <footer>
          <button type="submit" class="button primary">
            Create <Keys keys="Mod+Enter" />
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
