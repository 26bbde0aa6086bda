/** The keys under which agent programs that print JSON put what a person would read. */
const spoken = new Set(["text", "command", "content", "result", "response", "file_path", "path", "message"]);

function said(value: unknown, key = "", depth = 0): string[] {
  if (typeof value === "string") return spoken.has(key) && value ? [key === "command" ? `$ ${value}` : value] : [];
  if (!value || typeof value !== "object" || depth > 8) return [];
  return Object.entries(value).flatMap(([name, inner]) => said(inner, name, depth + 1));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colours
const colours = /\u001b\[[0-9;?]*[A-Za-z]/g;

export const uncoloured = (text: string) => text.replace(colours, "");

/** Turns what an agent printed into lines to read. */
export function readable(text: string): string {
  const lines = text.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? said(JSON.parse(line)) : [line];
    } catch {
      return [line];
    }
  });
  return uncoloured(lines.join("\n"));
}
