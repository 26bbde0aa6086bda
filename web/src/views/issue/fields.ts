import { asFailure, show } from "../../api/rpc";
import { type Detail, detailFields, type Params } from "../../api/types";
import { update } from "../../edit/actions";
import { stored } from "../../state/stored";

/** A piece of an issue's text that is edited by itself. */
export interface Field {
  key: string;
  label: string;
  read: (issue: Detail) => string;
  change: (issue: Detail, text: string) => Params<"update">;
}

type TextKey = "title" | "description" | "user_story" | "design" | "notes";
export type ListKey = "acceptance_criteria" | "deliverables";

export const textField = (key: TextKey, label: string): Field => ({
  key,
  label,
  read: (issue) => issue[key] ?? "",
  change: (_, text) => ({ [key]: text }),
});

/** One item of a list. Emptied, it is taken out. */
export const itemField = (key: ListKey, label: string, index: number): Field => ({
  key: `${key}.${index}`,
  label,
  read: (issue) => issue[key][index] ?? "",
  change: (issue, text) => ({ [key]: issue[key].toSpliced(index, 1, ...(text.trim() ? [text] : [])) }),
});

export const newItemField = (key: ListKey, label: string): Field => ({
  key,
  label,
  read: () => "",
  change: (issue, text) => ({ [key]: [...issue[key].filter((item) => item !== text), text] }),
});

/** base is the text that the editing began from. */
export const draftOf = (issue: Detail, field: Field) =>
  stored<{ text: string; base: string } | null>(`draft:${issue.uid}:${field.key}`, null);

/** The draft whose box is to get the focus. One that a reload brings back does not take it. */
export const focus = { wanted: "" };

export function startEditing(issue: Detail, field: Field) {
  const draft = draftOf(issue, field);
  focus.wanted = field.key;
  draft.value = { text: field.read(issue), base: field.read(issue), ...draft.value };
}

/** Writes text over base, and says whether it has. Changes to other fields meanwhile do not stand in its way. */
export async function save(issue: Detail, field: Field, text: string, base: string, triedAt = ""): Promise<boolean> {
  const [latest = issue] = await show({ id: `uid:${issue.uid}`, fields: detailFields });
  if (field.read(latest) === text) return true;
  if (field.read(latest) !== base) return false;
  try {
    await update([`uid:${issue.uid}`], { ...field.change(latest, text), if_updated_at: latest.updated_at });
    return true;
  } catch (error) {
    // A conflict that comes again with no change in between is not one with another writer.
    if (asFailure(error).kind !== "conflict" || latest.updated_at === triedAt) throw error;
    return save(issue, field, text, base, latest.updated_at);
  }
}
