import { signal } from "@preact/signals";

const offered = () => location.hash.slice(1) || (localStorage.getItem("token") ?? "");

export const token = signal(offered());

for (const event of ["hashchange", "storage"]) {
  addEventListener(event, () => {
    token.value = offered() || token.peek();
  });
}

/** Moves a token that the server has accepted from the address to this origin's storage, so that an address is safe to share. */
export function keepToken() {
  localStorage.setItem("token", token.peek());
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

export const authorization = () => ({ Authorization: `Bearer ${encodeURIComponent(token.peek())}` });
