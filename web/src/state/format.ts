export const words = (name: string) => name.replaceAll("_", " ");

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const heading = (name: string) => capital(words(name));

export const number = (n: number) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const dollars = (usd: number) => `$${usd.toFixed(2)}`;

export const tokens = (n: number) => (n >= 1e6 ? `${(n / 1e6).toFixed(1)}M` : n >= 1e4 ? `${Math.round(n / 1e3)}k` : number(n));

const units = [
  ["y", 365 * 86400],
  ["mo", 30 * 86400],
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** Spells a length of time in its largest unit, or its largest two. */
export function duration(seconds: number, parts: 1 | 2 = 2): string {
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ["s", 1];
  const whole = `${Math.max(0, Math.floor(seconds / size))}${unit}`;
  return parts === 2 && seconds % size >= Math.max(1, size / 60) ? `${whole} ${duration(seconds % size, 1)}` : whole;
}

export const dateTime = (at: string | number) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (at: string | number, year?: "numeric") =>
  new Date(at).toLocaleDateString(undefined, { month: "short", day: "numeric", year });

/** A day that stands alone, and so needs its year unless that is this one. */
export const date = (at: string) => day(at, new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric");
