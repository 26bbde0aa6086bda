export function Progress({ done, total }: { done: number; total: number }) {
  return (
    <span class="chip" title={`${done} of ${total} children closed`}>
      <svg class="icon progress" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="5.5" />
        <circle class="done" cx="8" cy="8" r="5.5" pathLength={total} stroke-dasharray={`${done} ${total}`} />
      </svg>
      {done}/{total}
    </span>
  );
}
