import { useState } from "preact/hooks";
import { attempt } from "../api/write";
import { IconButton } from "./IconButton";

/** A line to run in a terminal. */
export function CommandLine({ line }: { line: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => attempt(navigator.clipboard.writeText(line).then(() => setCopied(true)));
  return (
    <span class="command-line">
      <code>{line}</code>
      <IconButton icon={copied ? "check" : "copy"} label="Copy the command" onClick={copy} />
    </span>
  );
}
