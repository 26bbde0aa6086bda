const paths = {
  now: "M1.5 8h3l2-5 3 10 2-5h3",
  board: "M2.5 2.5h3v11h-3zM6.5 2.5h3v7h-3zM10.5 2.5h3v9h-3z",
  issues: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4h.01M2.5 8h.01M2.5 12h.01",
  graph: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  timeline: "M2 4h7M5 8h9M3.5 12h6",
  search: "M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10zM14 14l-3.4-3.4",
  filter: "M2 4h12M4.5 8h7M6.5 12h3",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.2 3.2L13 4.5",
  right: "M6 4l4 4-4 4",
  down: "M4 6l4 4 4-4",
  sort: "M2 4h12M2 8h8M2 12h4",
  reversed: "M2 4h4M2 8h8M2 12h12",
  more: "M2.5 8a.5.5 0 1 0 0-.01M7.5 8a.5.5 0 1 0 0-.01M12.5 8a.5.5 0 1 0 0-.01",
  edit: "M2.5 13.5l.7-3 7.8-7.8 2.3 2.3-7.8 7.8z",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  retry: "M13.5 8A5.5 5.5 0 1 1 11.8 4M12.5 1.5v3h-3",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01",
  wait: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM3.8 12.2l8.4-8.4",
  clock: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 4.5V8l2.2 1.5",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  keys: "M1.5 4h13v8h-13zM4 6.7h.01M6.7 6.7h.01M9.3 6.7h.01M12 6.7h.01M5 9.5h6",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  epic: "M8 1.8l6.2 3.2L8 8.2 1.8 5zM1.8 8L8 11.2 14.2 8M1.8 11L8 14.2 14.2 11",
  commit: "M8 10.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5zM1.5 8h4M10.5 8h4",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
