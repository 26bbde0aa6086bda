import { computed, signal } from "@preact/signals";
import type { Result } from "../api/types";

export const project = signal<Result<"board.status"> | undefined>(undefined);

/** Only hides controls: the server is what refuses. */
export const editable = computed(() => !!project.value && !project.value.read_only && !project.value.in_place);
