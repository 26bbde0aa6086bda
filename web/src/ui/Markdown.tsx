import type { Token } from "markdown-it";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { later } from "./later";

const library = later(() => import("./parser"));

/** Past this, text is shown as it is: parsing it would hold up the page. */
const longest = 200_000;

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return build(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return token.content;
  }
}

function element(open: Token, children: ComponentChild[]): ComponentChild {
  if (open.hidden) return children;
  if (open.tag === "a") return h("a", { href: String(open.attrGet("href")), target: "_blank", rel: "noreferrer" }, children);
  if (open.tag === "ol") return h("ol", { start: Number(open.attrGet("start") ?? 1) }, children);
  // An issue's headings come below the page's own.
  return h(/^h\d$/.test(open.tag) ? (open.tag > "h2" ? "h4" : "h3") : open.tag, null, children);
}

/** Makes elements from tokens. No HTML is ever made or parsed, so text cannot become markup. */
function build(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const stack: { open: Token; children: ComponentChild[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      stack.push({ open: token, children: [] });
      continue;
    }
    const ended = token.nesting === -1 ? stack.pop() : undefined;
    (stack.at(-1)?.children ?? top).push(ended ? element(ended.open, ended.children) : leaf(token));
  }
  return top;
}

export function Markdown({ text }: { text: string }) {
  const parser = library()?.parser;
  const content = useMemo(
    () => (parser && text.length <= longest ? build(parser.parse(text, {})) : <p class="plain">{text}</p>),
    [text, parser],
  );
  return <div class="markdown">{content}</div>;
}
