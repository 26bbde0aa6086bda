import { computed, signal } from "@preact/signals";

export const views = ["now", "board", "issues", "graph", "timeline"] as const;
export type View = (typeof views)[number];

const address = signal(new URL(location.href));

export const view = computed<View>(() => views.find((name) => address.value.pathname === `/${name}`) ?? "now");
export const query = computed(() => address.value.searchParams);

/** The issue that is open beside the view. */
export const opened = computed(() => query.value.get("issue"));

type Changes = Record<string, string | string[] | null>;

/** Returns this address with some params changed. null takes one out. */
export function href(changes: Changes, to: View = view.value, from = query.value): string {
  const params = new URLSearchParams(from);
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values ?? []].flat()) params.append(name, value);
  }
  return (to === "now" ? "/" : `/${to}`) + (params.size ? `?${params}` : "");
}

/** It does not depend on the address, so no list is drawn again when that changes. Following it keeps the filters. */
export const issueHref = (id: string) => `?issue=${encodeURIComponent(id)}`;

/** Returns the address of a view with only these params. */
export const freshHref = (to: View, changes: Changes) => href(changes, to, new URLSearchParams());

export function go(to: string, replace = false) {
  const whole = to.startsWith("?") ? href(Object.fromEntries(new URLSearchParams(to))) : to;
  history[replace ? "replaceState" : "pushState"](null, "", whole);
  address.value = new URL(location.href);
}

addEventListener("popstate", () => {
  address.value = new URL(location.href);
});

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.target || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href") ?? "");
});
