export function PriorityIcon({ priority }: { priority: number }) {
  return (
    <svg class={`icon priority p${priority}`} viewBox="0 0 16 16" role="img" aria-label={`P${priority}`}>
      {priority === 0 ? (
        <>
          <rect x="1.5" y="1.5" width="13" height="13" rx="3" />
          <path class="mark" d="M8 4.5v4M8 11.3h.01" />
        </>
      ) : (
        [1, 2, 3].map((bar) => (
          <rect
            key={bar}
            class={bar > 4 - priority ? "off" : ""}
            x={bar * 4.5 - 2.5}
            y={11.5 - bar * 3}
            width="3"
            height={2 + bar * 3}
            rx="1"
          />
        ))
      )}
    </svg>
  );
}
