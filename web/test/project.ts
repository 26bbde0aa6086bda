import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Detail } from "../src/api/types";

const bin = fileURLToPath(new URL("../../bin", import.meta.url));

/** A folder with a tracker, and the programs that run in it. It shares nothing with the developer's. */
export class Project {
  // Not the system's temporary folder, whose path can be too long for a socket.
  readonly home = mkdtempSync("/tmp/crumbs-board-");
  readonly dir = join(this.home, "shop");
  readonly env: NodeJS.ProcessEnv = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: this.home,
    XDG_RUNTIME_DIR: this.home,
    TZ: "UTC",
    CRUMBS_ACTOR: "lead",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "lead",
    GIT_AUTHOR_EMAIL: "lead@example.com",
    GIT_COMMITTER_NAME: "lead",
    GIT_COMMITTER_EMAIL: "lead@example.com",
  };
  private readonly started: ChildProcess[] = [];

  constructor() {
    mkdirSync(this.dir);
  }

  async run(program: string, ...args: string[]) {
    return (await promisify(execFile)(program, args, { cwd: this.dir, env: this.env, maxBuffer: 1 << 26 })).stdout;
  }

  cr = (...args: string[]) => this.run("cr", ...args);

  sh = (script: string) => this.run("sh", "-ec", script);

  show = async (id: string): Promise<Detail> => JSON.parse(await this.cr("show", id, "--json"));

  ids = async (...args: string[]) => JSON.parse(await this.cr(...args, "--fields", "id")).map(({ id }: Detail) => id) as string[];

  init = () => this.sh("git init -q -b main && git commit -q --allow-empty -m Start && cr init --prefix t");

  write(name: string, text: string, append = false) {
    mkdirSync(dirname(join(this.dir, name)), { recursive: true });
    (append ? appendFileSync : writeFileSync)(join(this.dir, name), text);
  }

  /** Writes a beads file, which is the quick way to many issues. */
  beads(issues: object[]) {
    const at = "2026-01-01T00:00:00Z";
    const line = (issue: object) =>
      JSON.stringify({ status: "open", priority: 2, issue_type: "task", created_at: at, updated_at: at, ...issue });
    this.write(".beads/issues.jsonl", `${issues.map(line).join("\n")}\n`);
  }

  start(...args: string[]) {
    const child = spawn("cr", args, { cwd: this.dir, env: this.env });
    this.started.push(child);
    return child;
  }

  /** Starts a board, and waits for its address. */
  async serve(...flags: string[]) {
    const server = this.start("board", "--json", ...(this.env.BROWSER ? [] : ["--no-open"]), ...flags);
    let complaint = "";
    server.stderr.on("data", (text) => {
      complaint += text;
    });
    for await (const line of createInterface({ input: server.stdout })) {
      const url = new URL(JSON.parse(line).url);
      return { url, token: url.hash.slice(1), stop: (signal?: NodeJS.Signals) => end(server, signal) };
    }
    throw new Error(`cr board printed no address: ${complaint}`);
  }

  async remove() {
    await Promise.all(this.started.map((child) => end(child)));
    await this.cr("daemon", "stop").catch(() => "there may be no project");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function end(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM") {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** An epic with work at every stage, and a bug outside it. */
export const shop = `
cr create --id t-cart --type epic -p 1 'A cart that works'
cr create --id t-store --parent t-cart 'Store the cart'
cr create --id t-total --parent t-cart 'Add up the total' --depends-on t-store --label money
cr create --id t-pay --parent t-cart 'Take the payment' --depends-on t-total --label money -p 1
cr create --id t-tax --parent t-cart 'Work out the tax' -p 3
cr create --id t-logo --parent t-cart 'Draw a logo'
cr create --id t-crash --type bug -p 0 'Crash on an empty cart' -d 'Seen with a **zeppelin** in it'
cr create --id t-old 'Choose a name'
cr close t-old
export CRUMBS_ACTOR=agent-1
cr claim t-store
cr phase start t-store cook
export CRUMBS_ACTOR=agent-2
cr claim t-logo
cr phase complete t-logo cook --payload '{"intent":"A red logo"}' --cost 1.25 --tokens 4000
cr phase complete t-logo serve --payload '{"verdict":"needs_changes","summary":"Too red","issues":[{"severity":"major","file":"logo.svg","description":"It glares"}]}'
cr phase complete t-logo cook --payload '{"intent":"A blue logo"}' --cost 0.5
cr phase start t-logo serve
`;
