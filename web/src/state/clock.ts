import { computed, signal } from "@preact/signals";

export const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, 1000);

/** For what is shown no finer than this, so that a long list is not drawn again every second. */
export const minute = computed(() => Math.ceil(now.value / 60_000) * 60_000);
