import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { revision } from "./feed";
import { asFailure, type Failure, send, unreachable } from "./rpc";
import type { Method, Params, Result } from "./types";
import { setWarnings } from "./warnings";

export interface Answer<M extends Method> {
  data?: Result<M>;
  /** The params that data answers. They lag behind while a call is on its way. */
  asked?: Params<M>;
  failure?: Failure;
}

/** More changes than this in quick succession are a storm. */
const storm = 3;

/** Keeps one answer current, with one call at a time. */
class Loader<M extends Method> {
  private wanted = "";
  private shown = "";
  private busy = false;
  private outdated = false;
  private restsUntil = 0;
  /** How many changes in a row have come before the rest was over. */
  private streak = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly method: M,
    private readonly show: (answer: Answer<M>) => void,
  ) {}

  /** Takes params as JSON, or "" for no call at all. */
  want(params: string) {
    this.wanted = params;
    this.outdated = true;
    if (!params) setWarnings(this);
    void this.load();
  }

  outdate = () => {
    this.streak = this.busy || performance.now() < this.restsUntil ? this.streak + 1 : 0;
    this.outdated = true;
    this.reload();
  };

  /** Under a storm of writes a costly answer is fetched less often, so the page and the server stay free for the user. */
  private reload() {
    if (this.busy || this.timer) return;
    if (this.streak > storm) this.timer = setTimeout(() => this.load(), this.restsUntil - performance.now());
    else void this.load();
  }

  private async load() {
    clearTimeout(this.timer);
    this.timer = undefined;
    const params = this.wanted;
    if (this.busy || !params) return;
    this.busy = true;
    this.outdated = false;
    const began = performance.now();
    await this.ask(params);
    this.restsUntil = performance.now() + Math.min(100 + 3 * (performance.now() - began), 2000);
    this.busy = false;
    if (this.wanted !== params) void this.load();
    else if (this.outdated) this.reload();
  }

  private async ask(params: string) {
    const asked: Params<M> = JSON.parse(params);
    try {
      const { result: data, meta } = await send(this.method, asked);
      if (this.wanted) setWarnings(this, meta?.warnings);
      const text = params + JSON.stringify(data);
      if (text !== this.shown) this.show({ data, asked });
      this.shown = text;
    } catch (error) {
      const failure = asFailure(error);
      // The last answer stays on screen while the server is away.
      if (failure.kind === unreachable) return;
      this.shown = "";
      this.show({ failure, asked });
    }
  }
}

/** Calls a method, and again whenever its params or the project change. Given an edition, it follows that and not the project. */
export function useQuery<M extends Method>(method: M, params: Params<M> | null, edition?: string): Answer<M> {
  const [answer, setAnswer] = useState<Answer<M>>({});
  const loader = useMemo(() => new Loader(method, setAnswer), [method]);
  const text = params ? JSON.stringify(params) : "";
  useLayoutEffect(() => {
    loader.want(text);
    let seen = revision.peek();
    return revision.subscribe((now) => {
      if (edition === undefined && now !== seen) loader.outdate();
      seen = now;
    });
  }, [loader, text, edition]);
  useLayoutEffect(() => () => loader.want(""), [loader]);
  return params ? answer : {};
}
