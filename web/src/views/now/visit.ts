import { stored } from "../../state/stored";

/** When the board was last left, in any tab. A reload is no new visit. */
export const lastVisit = stored<string | null>("visit", null);
lastVisit.value ??= localStorage.getItem("left") ?? new Date(Date.now() - 86_400_000).toISOString();

export function markSeen() {
  lastVisit.value = new Date().toISOString();
}

const leave = () => localStorage.setItem("left", new Date().toISOString());
addEventListener("pagehide", () => document.hidden || leave());
document.addEventListener("visibilitychange", () => document.hidden && leave());
