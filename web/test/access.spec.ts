import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, expectIssues, item, panel, region, test, visit } from "./fixtures";

/** Another site, which notes what it is asked for. */
async function otherSite() {
  const asked: string[] = [];
  const site = createServer((request, response) => {
    asked.push(request.url ?? "");
    response.setHeader("Content-Type", "text/html").end("<title>Other</title>");
  }).unref();
  await once(site.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${(site.address() as AddressInfo).port}`, asked };
}

test("only the token gets in, and it goes in a header alone", async ({ page, context, server, open }) => {
  for (const fragment of ["", "#wrong"]) {
    await page.goto(`${server.url.origin}/${fragment && "board"}${fragment}`);
    await expect(page.getByRole("heading", { name: "This page needs its token" })).toBeVisible();
  }
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url().split("#")[0] + (request.postData() ?? "")));
  await open("/issues");
  await expect(item(page, "t-crash")).toBeVisible();
  await expect(page).toHaveURL(`${server.url.origin}/issues`);
  expect(sent.filter((text) => text.includes(server.token))).toEqual([]);
  expect(await context.cookies()).toEqual([]);

  const second = await context.newPage();
  await second.goto(`${server.url.origin}/board`);
  await expect(item(second, "t-crash")).toBeVisible();
});

test("another site can neither call the board nor read it, even with the token", async ({ page, project, server }) => {
  await page.goto((await otherSite()).origin);
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "create", params: { title: "Planted" } });
  const outcomes = await page.evaluate(
    ({ rpc, token, body }) =>
      Promise.allSettled([
        fetch(rpc, { method: "POST", body, headers: { Authorization: `Bearer ${token}` } }),
        fetch(rpc, { method: "POST", body, mode: "no-cors" }),
      ]).then((all) => all.map(({ status }) => status)),
    { rpc: `${server.url.origin}/rpc`, token: server.token, body },
  );
  expect(outcomes).toEqual(["rejected", "rejected"]);
  expect(await project.ids("search", "Planted")).toEqual([]);
});

test("a read-only board offers no edit, and its server takes none", async ({ page, project, request }) => {
  const server = await project.serve("--read-only");
  await visit(page, server, "/issues?issue=t-tax");
  await expect(panel(page)).toContainText("Work out the tax");
  await expect(panel(page).getByRole("textbox")).toHaveCount(0);
  await expect(page.getByTitle(/^Change/)).toHaveCount(0);
  const reply = await request.post(`${server.url.origin}/rpc`, {
    headers: { Authorization: `Bearer ${server.token}` },
    data: { jsonrpc: "2.0", id: 1, method: "close", params: { id: "t-tax" } },
  });
  expect((await reply.json()).error.data.kind).toBe("refused");
  await expect(project.serve()).rejects.toThrow("printed no address");
});

test("cr board opens the browser with no token on its command line, and a second finds the first", async ({ page, project }) => {
  project.write("../browser", '#!/bin/sh\necho "$@" >"$HOME/opening" && mv "$HOME/opening" "$HOME/opened"');
  await project.sh("chmod +x ../browser");
  project.env.BROWSER = `${project.home}/browser`;
  const server = await project.serve();
  await expect(() => statSync(`${project.home}/opened`)).toPass();
  const opened = readFileSync(`${project.home}/opened`, "utf8").trim();
  expect(opened).not.toContain(server.token);
  expect(statSync(opened).mode & 0o777).toBe(0o600);
  await page.goto(`file://${opened}`, { waitUntil: "commit" });
  await expect(item(page, "t-store")).toBeVisible();
  expect(await project.cr("board", "--no-open")).toBe(`${server.url.href}\n`);
  expect(await project.sh("git status --porcelain -uall | grep -c board || true")).toBe("0\n");
});

test("markup, script links and remote images stay text, in every field and every view", async ({ page, folder }) => {
  const { origin, asked } = await otherSite();
  const tag = `<img src=${origin}/tag onerror=alert(1)>`;
  const text = [
    `${tag} **parsed**`,
    `<script>alert(2)</script><iframe src=${origin}/frame></iframe><style>@import "${origin}/style";</style>`,
    `![image](${origin}/image) ![ref][r] [script](javascript:alert(3)) [case](JaVaScRiPt:alert(4)) <javascript:alert(5)>`,
    "[data](data:text/html,x) [coded](&#106;avascript:alert(6)) [local](/rpc) [file](file:///x)",
    `\n[r]: ${origin}/ref`,
  ].join("\n");
  await folder.init();
  const fields = [
    "description",
    "user-story",
    "acceptance-criteria",
    "deliverables",
    "design",
    "notes",
    "external-ref",
    "test-spec",
    "verify",
  ];
  await folder.cr("create", "--id", "t-epic", "--type", "epic", tag);
  await folder.cr(
    "create",
    "--id",
    "t-bad",
    "--parent",
    "t-epic",
    tag,
    "--label",
    "<b>label</b>",
    ...fields.flatMap((name) => [`--${name}`, text]),
  );
  await folder.cr("create", "--id", "t-next", tag, "--depends-on", "t-bad");
  await folder.cr("--actor", tag, "claim", "t-bad");
  await folder.cr("--actor", tag, "comment", "add", "t-bad", text);
  await folder.cr("phase", "fail", "t-bad", "cook", "--reason", text);
  const review = {
    verdict: "needs_changes",
    summary: text,
    issues: [{ severity: "nit", description: text, file: tag, suggestion: text }],
  };
  await folder.cr("phase", "complete", "t-bad", "serve", "--payload", JSON.stringify(review));
  await folder.run("git", "commit", "-q", "--allow-empty", "-m", `${tag} t-bad`);
  const dialogs: string[] = [];
  page.on("dialog", (dialog) => dialogs.push(dialog.message()));

  const server = await folder.serve();
  for (const path of ["/?", "/board?", "/board?as=lanes&", "/issues?", "/graph?root=t-bad&", "/timeline?"]) {
    await visit(page, server, `${path}issue=t-bad`);
    await expect(item(page, "t-bad")).toBeAttached();
    for (const name of ["Commits", "Attempts", "Comments", "Notes", "Gate", "History"])
      await expect(region(page, name)).toContainText("<img src=");
    await expect(region(page, "Notes").locator("strong")).toHaveText("parsed");
    await expect(page.locator(".stage").locator("img, script, iframe, style, [onerror]")).toHaveCount(0);
  }
  await expect(region(page, "Notes")).toContainText("[script](javascript:alert(3))");
  const links = await page.locator(".markdown a").evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""));
  expect(links.filter((href) => !href.startsWith(origin))).toEqual([]);
  await visit(page, server, `/issues?q=${encodeURIComponent(tag)}`);
  await expectIssues(page, await folder.ids("search", tag));
  expect({ asked, dialogs }).toEqual({ asked: [], dialogs: [] });
});

test("text that nests without end does not stop the page", async ({ page, project, open }) => {
  const stars = "*".repeat(20_000);
  await project.cr("update", "t-tax", "-d", `${stars}Deep${stars} and \`after\``);
  await open("/issues?issue=t-tax");
  await expect(panel(page).locator(".markdown code")).toHaveText("after");
  await expect(panel(page).locator(".markdown")).toHaveText("Deep and after");
});

test("the first view needs at most 150 kB of gzipped script", async ({ page, open, request }) => {
  const addresses: string[] = [];
  page.on("request", (sent) => sent.resourceType() === "script" && addresses.push(sent.url()));
  await open();
  await expect(item(page, "t-store")).toBeVisible();
  const scripts = await Promise.all(addresses.map(async (address) => (await request.get(address)).body()));
  const size = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
  expect(size).toBeGreaterThan(10_000);
  expect(size).toBeLessThanOrEqual(150_000);
});
