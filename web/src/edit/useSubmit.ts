import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { asFailure, type Failure } from "../api/rpc";

/** Runs a form's write, one at a time, and keeps the reason if it is refused. */
export function useSubmit() {
  const [failure, setFailure] = useState<Failure>();
  const busy = useSignal(false);
  const submit = async (action: () => unknown) => {
    if (busy.value) return;
    busy.value = true;
    try {
      await action();
      setFailure(undefined);
    } catch (error) {
      setFailure(asFailure(error));
    } finally {
      busy.value = false;
    }
  };
  return { failure, busy, submit, forget: () => setFailure(undefined) };
}

export const isSubmitKey = (event: KeyboardEvent) =>
  event.key === "Enter" && (event.metaKey || event.ctrlKey) && !event.isComposing;
