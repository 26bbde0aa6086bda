import type { Detail } from "../../api/types";
import { useCommands } from "../../state/commands";
import { editable } from "../../state/project";
import { Icon } from "../../ui/Icon";
import { IconButton } from "../../ui/IconButton";
import { Markdown } from "../../ui/Markdown";
import { Section } from "../../ui/Section";
import { Editable } from "./Editable";
import { Editor } from "./Editor";
import { draftOf, type Field, itemField, type ListKey, newItemField, startEditing, textField } from "./fields";

const parts: { title: string; field: Field; list?: ListKey }[] = [
  { title: "User story", field: textField("user_story", "User story") },
  { title: "Acceptance criteria", field: newItemField("acceptance_criteria", "New criterion"), list: "acceptance_criteria" },
  { title: "Deliverables", field: newItemField("deliverables", "New deliverable"), list: "deliverables" },
  { title: "Design", field: textField("design", "Design") },
  { title: "Notes", field: textField("notes", "Notes") },
];

/** The optional texts of an issue. Those that it lacks fold into one row of buttons. */
export function Plan({ issue }: { issue: Detail }) {
  useCommands(
    parts.map(({ title, field }) => ({
      label: `Write: ${title}`,
      group: "Issue",
      when: () => editable.value,
      run: () => startEditing(issue, field),
    })),
  );
  const itemsOf = (title: string, list: ListKey) => {
    const fields = Array.from({ length: issue[list].length + 1 }, (_, i) => itemField(list, `${title} ${i + 1}`, i));
    // A draft outlives its item, if someone else takes that out.
    return fields.filter((field) => field.read(issue) || draftOf(issue, field).value);
  };
  const present = parts.filter(
    ({ title, field, list }) => draftOf(issue, field).value || (list ? itemsOf(title, list).length : field.read(issue)),
  );
  return (
    <>
      {present.map(({ title, field, list }) => (
        <Section
          key={title}
          title={title}
          actions={
            list && editable.value && <IconButton icon="plus" label={field.label} onClick={() => startEditing(issue, field)} />
          }
        >
          {list ? (
            <>
              <ul class="items">
                {itemsOf(title, list).map((item) => (
                  <li key={item.key}>
                    <Editable issue={issue} field={item}>
                      <Markdown text={item.read(issue)} />
                    </Editable>
                  </li>
                ))}
              </ul>
              {draftOf(issue, field).value && <Editor issue={issue} field={field} />}
            </>
          ) : (
            <Editable issue={issue} field={field}>
              <Markdown text={field.read(issue)} />
            </Editable>
          )}
        </Section>
      ))}
      <div class="wrap additions" hidden={!editable.value}>
        {parts
          .filter((part) => !present.includes(part))
          .map(({ title, field }) => (
            <button
              key={title}
              type="button"
              class="button quiet"
              aria-label={`Add: ${title}`}
              onClick={() => startEditing(issue, field)}
            >
              <Icon name="plus" /> {title}
            </button>
          ))}
      </div>
    </>
  );
}
