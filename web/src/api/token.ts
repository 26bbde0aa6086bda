import { signal } from "@preact/signals";

/** Moves the token from the address to this origin's storage, so that an address is safe to share and to bookmark. */
function take(): string {
  if (location.hash.length > 1) {
    localStorage.setItem("token", location.hash.slice(1));
    history.replaceState(null, "", location.pathname + location.search);
  }
  return localStorage.getItem("token") ?? "";
}

export const token = signal(take());

for (const event of ["hashchange", "storage"]) {
  addEventListener(event, () => {
    token.value = take();
  });
}

export const authorization = () => ({ Authorization: `Bearer ${encodeURIComponent(token.peek())}` });
