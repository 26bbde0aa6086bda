import { effect, signal } from "@preact/signals";
import { authorization, keepToken, token } from "./token";

export const connection = signal<"opening" | "live" | "away" | "refused">("opening");

/** Goes up whenever an answer may have changed. */
export const revision = signal(0);

export function refresh() {
  revision.value = revision.peek() + 1;
}

const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  visible.value = !document.hidden;
});

/** The server sends something every five seconds. */
const silence = 15_000;
const pause = 500;

/** EventSource cannot send a header. Every event has the same meaning here, so none is decoded. */
async function listen(stopped: AbortSignal) {
  const attempt = new AbortController();
  let timer = setTimeout(() => attempt.abort(), silence);
  try {
    const response = await fetch("/events", { headers: authorization(), signal: AbortSignal.any([stopped, attempt.signal]) });
    if (response.status === 401) return "refused";
    // A refusal for another reason is one that the views must show too.
    if (!response.ok || !response.body) {
      refresh();
      return "away";
    }
    keepToken();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => attempt.abort(), silence);
      connection.value = "live";
      if (/[^:\n]/.test(piece.value)) refresh();
    }
  } catch {
    // However it ended, the server is away.
  } finally {
    clearTimeout(timer);
  }
  return "away";
}

async function follow(stopped: AbortSignal) {
  while (!stopped.aborted) {
    const outcome = await listen(stopped);
    if (stopped.aborted) return;
    connection.value = outcome;
    if (outcome === "refused") return;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** A hidden tab lets go of its stream, since a browser has only six connections for all tabs of one server. */
export function startFeed() {
  // Time alone changes some answers, such as which issues are idle, and how long a claim has lasted.
  setInterval(() => visible.peek() && connection.peek() === "live" && refresh(), 30_000);
  effect(() => {
    if (!token.value) connection.value = "refused";
    if (!token.value || !visible.value) return;
    const stop = new AbortController();
    void follow(stop.signal);
    return () => stop.abort();
  });
}
