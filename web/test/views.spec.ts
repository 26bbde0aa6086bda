import { choose, expect, expectIssues, item, panel, region, test, visit } from "./fixtures";

test("the board has each issue at its stage, and moves cards by pointer and by key", async ({ page, project, open }) => {
  await open("/board");
  const columns = {
    Ready: ["t-crash", "t-tax"],
    "In progress": ["t-store"],
    "In review": ["t-logo"],
    Blocked: ["t-pay", "t-total"],
    Done: ["t-old"],
  };
  for (const [name, ids] of Object.entries(columns)) await expectIssues(region(page, name), ids);
  await expect(item(page, "t-total")).toContainText("Waits fort-store");

  await item(page, "t-tax").dragTo(region(page, "Done"));
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Undone. t-tax: closed → open")).toBeVisible();
  for (const [name, ids] of Object.entries(columns)) await expectIssues(region(page, name), ids);

  for (const [id, column, reason] of [
    ["t-pay", "Done", "t-total"],
    ["t-pay", "Ready", "not ready: it waits for t-total"],
    ["t-store", "Ready", "agent-1 has held it"],
    ["t-tax", "In review", "while its review is due"],
  ] as const) {
    await item(page, id).dragTo(region(page, column));
    await expect(page.getByRole("alert")).toContainText(reason);
    await page.keyboard.press("Escape");
  }
  for (const [name, ids] of Object.entries(columns)) await expectIssues(region(page, name), ids);

  await item(page, "t-crash").getByRole("link").focus();
  await page.keyboard.press("]");
  await expectIssues(region(page, "In progress"), ["t-crash", "t-store"]);
  await expectIssues(region(page, "Ready"), ["t-tax"]);
  await expect(item(page, "t-crash").getByRole("link")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(item(page, "t-logo").getByRole("link")).toBeFocused();
  expect((await project.show("t-crash")).status).toBe("in_progress");

  await item(page, "t-old").getByRole("link").focus();
  await page.keyboard.press("[");
  await expectIssues(region(page, "Ready"), ["t-old", "t-tax"]);
});

test("lanes group the board by epic, and a card can change lanes", async ({ page, project, open }) => {
  await project.sh("for i in 1 2 3 4; do cr create --id t-x$i -p 4 Loose; done");
  await open("/board");
  await page.keyboard.press("v");
  const cell = (epic: string, stage: string) => page.locator(`[data-epic="${epic}"] [data-cell="${stage}"]`);
  await expectIssues(cell("t-cart", "blocked"), ["t-pay", "t-total"]);
  await expectIssues(cell("", "ready"), ["t-crash", "t-x1", "t-x2"]);
  // A move to another lane and another stage is one write.
  await item(page, "t-crash").dragTo(cell("t-cart", "done"));
  await expectIssues(cell("t-cart", "done"), ["t-crash"]);
  await page.keyboard.press("u");
  await expectIssues(cell("", "ready"), ["t-crash", "t-x1", "t-x2"]);
  await item(page, "t-crash").dragTo(cell("t-cart", "ready"));
  await expectIssues(cell("t-cart", "ready"), ["t-crash", "t-tax"]);
  await item(page, "t-crash").getByRole("link").focus();
  await page.keyboard.press("ArrowRight");
  await expect(item(page, "t-store").getByRole("link")).toBeFocused();
  await page.getByRole("link", { name: "1 more" }).click();
  await expectIssues(region(page, "Ready"), ["t-x1", "t-x2", "t-x3", "t-x4"]);
});

test("the graph shows statuses and the longest chain, and follows changes", async ({ page, project, open }) => {
  await open("/graph");
  await expect(page.locator(".node")).toHaveCount(3);
  await page.keyboard.press("f");
  await choose(page, "t-cart");
  const chain = page.getByRole("navigation", { name: "Longest chain" }).getByRole("link");
  await expect(chain).toHaveText(["t-store", "t-total", "t-pay", "t-cart"]);
  await expect(page.locator(".links [data-chain=true]")).toHaveCount(3);
  await expect(item(page, "t-total").getByRole("img", { name: "Blocked" })).toBeVisible();
  const left = async (id: string) => (await item(page, id).boundingBox())?.x ?? Number.NaN;
  expect(await left("t-store")).toBeLessThan(await left("t-total"));

  await project.cr("--actor", "agent-1", "close", "t-store");
  await expect(item(page, "t-total").getByRole("img", { name: "Ready" })).toBeVisible();
  await expect(chain).toHaveText(["t-total", "t-pay", "t-cart"]);
  await item(page, "t-total").getByRole("link").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("heading", { name: "Take the payment" })).toBeVisible();
});

test("a large graph folds by parent, and a long chain is still drawn", async ({ page, folder }) => {
  const edge = (issue_id: string, depends_on_id: string, type: string) => ({ issue_id, depends_on_id, type });
  const task = (i: number) => ({
    id: `t-${i}`,
    title: `Step ${i}`,
    dependencies: [
      edge(`t-${i}`, i < 20 ? "t-a" : "t-b", "parent-child"),
      ...(i ? [edge(`t-${i}`, `t-${i - 1}`, "blocks")] : []),
    ],
  });
  folder.beads([
    { id: "t-all", title: "All", issue_type: "epic" },
    ...["t-a", "t-b"].map((id) => ({ id, title: id, issue_type: "feature", dependencies: [edge(id, "t-all", "parent-child")] })),
    ...Array.from({ length: 620 }, (_, i) => task(i)),
  ]);
  await visit(page, await folder.serve(), "/graph?root=t-all");
  await expect(page.locator(".node")).toHaveCount(3);
  await item(page, "t-b").getByRole("link", { name: "+600 inside" }).click();
  await expect(item(page, "t-20")).toBeInViewport();
  await page.locator(".frame").evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await expect(item(page, "t-619")).toBeInViewport();
  await page.locator(".frame").evaluate((frame) => frame.scrollTo(0, (frame.scrollHeight - frame.clientHeight) / 2));
  await expect(item(page, "t-320")).toBeInViewport();
  await page.keyboard.press("+");
  await expect(item(page, "t-320")).toBeInViewport();
});

test("the timeline shows who held what, burn-up, rework and cost", async ({ page, project, open }) => {
  await open("/timeline");
  await expect(region(page, "Burn-up")).toContainText("1 closed8 filed");
  await expect(region(page, "Rework")).toContainText("1 sent back");
  await expect(region(page, "Cost")).toContainText("$1.75 spent");
  await expect(page.getByRole("row", { name: "A cart that works" })).toContainText("$1.75");
  await expect(page.getByRole("link", { name: /^t-logo: .* held by agent-2.* sent back 1 time$/ })).toBeVisible();
  await project.cr("--actor", "agent-1", "close", "t-store");
  await expect(page.getByRole("link", { name: /^t-store: .* closed by agent-1/ })).toBeVisible();
  await page.getByRole("link", { name: "Day" }).click();
  await expect(page).toHaveURL(/last=1d/);
  await expect(region(page, "Burn-up")).toContainText("2 closed");
});

test("Now shows what is stuck with a retry, and what changed since the last visit", async ({ page, project, open }) => {
  await project.sh("for i in 1 2 3; do cr claim t-tax; cr release t-tax --failed --reason 'No rates'; done");
  await open();
  await expectIssues(region(page, "At work"), ["t-store", "t-logo"]);
  await expect(item(page, "t-logo")).toContainText("agent-2serve attempt 2rework");
  await expect(item(page, "t-tax")).toContainText(/failures.*No rates/);
  const since = region(page, "Since your last visit");
  await expect(since).toContainText("1 closed");
  await page.getByRole("button", { name: "Mark as seen" }).click();
  await expect(since).toContainText("Nothing has changed");

  await page.getByRole("button", { name: "Retry t-tax" }).click();
  await choose(page, "The rates are in tax.csv");
  await expect(region(page, "Needs you")).toContainText("Nothing is stuck");
  await expectIssues(region(page, "Up next"), ["t-crash", "t-tax"]);
  expect(await project.show("t-tax")).toMatchObject({ ready: true, comments: [{ text: expect.stringContaining("tax.csv") }] });
  await page.reload();
  await expect(since.locator(".log li")).toHaveText([/lead .*blocked → open/]);
});

test("Now follows a cr run, with each agent's phase and live transcript", async ({ page, folder }) => {
  await folder.init();
  await folder.cr("create", "--id", "t-job", "Write the file");
  folder.write(
    "../agent",
    `[ "$CRUMBS_PHASE" = probe ] && { echo {} >"$CRUMBS_RESULT"; exit; }
    after() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
    if [ "$CRUMBS_PHASE" = serve ]; then after reviewed; echo '{"verdict":"approved"}' >"$CRUMBS_RESULT"; exit; fi
    echo 'Reading the task'; after read
    echo '{"type":"item.completed","item":{"type":"agent_message","text":"Now writing"}}'; after written; echo done >file`,
  );
  await visit(page, await folder.serve());
  await expect(region(page, "At work")).toContainText("Nothing is in progress");
  folder.start("run", "--review", "--", "sh", `${folder.home}/agent`);
  const agent = region(page, "At work").getByRole("listitem");
  await expect(agent).toContainText("cook attempt 1");
  await expect(page.getByRole("log")).toContainText("Reading the task");
  folder.write("../read", "");
  await expect(page.getByRole("log")).toHaveText(/Reading the task\s+Now writing$/);
  folder.write("../written", "");
  await expect(agent).toContainText("serve attempt 1");
  await expect(page.getByRole("link", { name: "In review" })).toContainText("1");
  await agent.getByRole("link").click();
  folder.write("../reviewed", "");
  await expect(region(page, "Commits")).toContainText("Write the file");
  await expect(region(page, "Attempts")).toContainText("approved");
  await expect(region(page, "Transcript")).toContainText("Now writing");
});

test("an empty project says what to do next, and a beads folder is shown as it is", async ({ page, folder }) => {
  folder.beads([]);
  const server = await folder.serve();
  for (const path of ["/", "/board", "/board?as=lanes", "/issues", "/timeline"]) {
    await visit(page, server, path);
    await expect(page.getByRole("heading", { name: "No issues yet" })).toBeVisible();
  }
  await visit(page, server, "/graph");
  await expect(page.getByText("cr dep add")).toBeVisible();
  await visit(page, server, "/issues");
  folder.beads([{ id: "b-1", title: "From beads" }]);
  await expectIssues(page, ["b-1"]);
  await expect(page.getByText("cr import-beads")).toBeVisible();
  await expect(page.getByRole("button", { name: "New issue" })).toBeHidden();
  expect(await folder.sh("find . -type f")).toBe("./.beads/issues.jsonl\n");
  await folder.cr("import-beads");
  await folder.cr("create", "--id", "b-2", "From cr");
  await expectIssues(page, ["b-1", "b-2"]);
  await expect(page.getByRole("button", { name: "New issue" })).toBeVisible();
});
