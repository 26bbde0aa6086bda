const bars = ["M3.5 12.5v-3", "M8 12.5v-6", "M12.5 12.5v-9"];

export function PriorityIcon({ priority }: { priority: number }) {
  return (
    <svg class={`icon priority p${priority}`} viewBox="0 0 16 16" role="img" aria-label={`P${priority}`}>
      <path d={priority === 0 ? "M3 3h10v10H3z" : bars.join("")} />
      <path class="mark" d={priority === 0 ? "M8 4.5v4M8 11.3h.01" : bars.slice(0, 4 - priority).join("")} />
    </svg>
  );
}
