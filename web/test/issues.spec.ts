import { choose, expect, expectIssues, item, panel, test, visit } from "./fixtures";

test("lists, filters, sorts and searches as cr does, and keeps all that in the address", async ({ page, project, open }) => {
  await open("/issues");
  await expectIssues(page, await project.ids("list"));
  await expect(item(page, "t-pay")).toContainText("Waits fort-total");

  await page.keyboard.press("f");
  await choose(page, "Label");
  await choose(page, "money");
  await expectIssues(page, ["t-pay", "t-total"]);
  await page.keyboard.press("S");
  await choose(page, "Impact");
  await expectIssues(page, ["t-total", "t-pay"]);
  await expect(page).toHaveURL(/\/issues\?label=money&sort=impact$/);
  await page.reload();
  await expectIssues(page, ["t-total", "t-pay"]);

  await page.getByRole("button", { name: "Remove the filter: Label" }).click();
  await page.getByRole("searchbox").fill("zeppelin");
  await expectIssues(page, ["t-crash"]);
  await page.getByRole("searchbox").fill("choose name");
  await expectIssues(page, ["t-old"]);
  await page.getByRole("searchbox").fill("nothing-has-this");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await page.keyboard.press("Control+k");
  await choose(page, "which ready");
  await expectIssues(page, await project.ids("ready"));

  for (const [query, flags] of Object.entries({
    "priority=0&priority=1": "-p 0,1",
    "assignee=agent-1&unassigned=true": "-a agent-1 --unassigned",
    "no_type=epic&no_label=money&epic=t-cart": "--no-type epic --no-label money --epic t-cart",
    "closed_since=1d": "--closed-since 1d",
    "sort=id&reverse=true&show=all": "--sort id --reverse --all",
  })) {
    await open(`/issues?${query}`);
    await expectIssues(page, await project.ids("list", ...flags.split(" ")));
  }
  await open("/issues?status=nonsense");
  await expect(page.getByRole("alert")).toContainText('status "nonsense" is not one of');
});

test("shows a tree with progress, whose branches fold", async ({ page, project, open }) => {
  await project.cr("close", "t-tax");
  await open("/issues?as=tree&label=money");
  await expectIssues(page, ["t-cart", "t-pay", "t-total"]);
  await expect(item(page, "t-cart")).toContainText("1/5");
  await page.keyboard.press("j");
  await page.keyboard.press("ArrowLeft");
  await expectIssues(page, ["t-cart"]);
  await page.getByRole("button", { name: "Children of t-cart" }).click();
  await expectIssues(page, ["t-cart", "t-pay", "t-total"]);
});

test("edits many at once from the keyboard, and takes that back", async ({ page, project, open }) => {
  await open("/issues?label=money");
  await expectIssues(page, ["t-pay", "t-total"]);
  await page.keyboard.press("j");
  await page.keyboard.press("J");
  await expect(page.getByText("2 selected")).toBeVisible();
  await page.keyboard.press("a");
  await choose(page, "agent-7");
  await page.keyboard.press("p");
  await choose(page, "backlog");
  expect(await project.ids("list", "-a", "agent-7", "-p", "4")).toEqual(["t-total", "t-pay"]);

  await page.keyboard.press("Control+z");
  await page.getByRole("button", { name: "Redo" }).click();
  await expect.poll(() => project.ids("list", "-p", "4")).toHaveLength(2);
  await page.keyboard.press("u");
  await expect(item(page, "t-pay").getByRole("img", { name: "P1" })).toBeVisible();
  await page.keyboard.press("u");
  await expect.poll(() => project.ids("list", "-a", "agent-7")).toEqual([]);
});

test("a key that is held down undoes one write", async ({ page, project, open }) => {
  await open("/issues?issue=t-tax");
  for (const label of ["first", "second"]) {
    await page.keyboard.press("l");
    await choose(page, label);
  }
  for (let i = 0; i < 3; i++) await page.keyboard.down("u");
  await page.keyboard.up("u");
  // Writes go in turn, so this one ends after every undo.
  await page.keyboard.press("p");
  await choose(page, "backlog");
  expect((await project.show("t-tax")).labels).toEqual(["first"]);
});

test("keeps its cursor on an issue while rows move, and opens issues beside the list", async ({ page, project, open }) => {
  await open("/issues");
  await expect(item(page, "t-crash")).toBeVisible();
  await page.keyboard.press("j");
  await project.cr("update", "t-crash", "-p", "4");
  await expectIssues(page, await project.ids("list"));
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("heading", { name: "Crash on an empty cart" })).toBeVisible();
  await page.keyboard.press("k");
  await expect(panel(page).getByRole("heading", { name: "Work out the tax" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(item(page, "t-tax").getByRole("link")).toBeFocused();
});

test("finds commands and issues in the palette", async ({ page, project, open }) => {
  await open();
  await page.keyboard.press("Control+k");
  await choose(page, "zeppelin");
  await expect(panel(page)).toContainText("Crash on an empty cart");
  await page.keyboard.press("Control+k");
  await choose(page, "set type");
  await choose(page, "chore");
  expect((await project.show("t-crash")).issue_type).toBe("chore");
  await page.keyboard.press("g");
  await page.keyboard.press("t");
  await expect(page.getByRole("heading", { name: "Timeline" })).toBeVisible();
  await page.goBack();
  await expect(panel(page)).toBeVisible();
});

test("reaches every one of 20,000 issues, and draws only a screenful", async ({ page, folder }) => {
  const name = (i: number) => `t-${String(i).padStart(5, "0")}`;
  folder.beads(Array.from({ length: 20_000 }, (_, i) => ({ id: name(i), title: `Task ${i}`, labels: i % 50 ? [] : ["few"] })));
  await folder.cr("import-beads");
  const server = await folder.serve();
  await visit(page, server, "/issues");
  await expect(page.locator(".total")).toHaveText("20,000");
  await page.keyboard.press("End");
  await expect(item(page, name(19_999)).getByRole("link")).toBeFocused();
  await page.locator("main .scroller").evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
  await expect(item(page, name(10_005))).toBeInViewport();
  expect(await page.locator("[data-id]").count()).toBeLessThan(60);

  await page.getByRole("searchbox").fill("task 77");
  const found = await folder.ids("search", "task", "77");
  await expect(page.locator(".total")).toHaveText(/\+$/);
  await expect(async () => {
    await page.locator("main .scroller").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(item(page, found.at(-1) ?? "")).toBeInViewport({ timeout: 2000 });
  }).toPass();

  await visit(page, server, "/issues?label=few");
  await expect(page.locator(".total")).toHaveText("400");
  await page.keyboard.press("Control+a");
  await expect(page.getByText("400 selected")).toBeVisible();
  await page.keyboard.press("s");
  await choose(page, "closed");
  await expect(page.getByRole("heading", { name: "No issue matches" })).toBeVisible();

  await visit(page, server, "/board");
  await expect(item(page, name(1))).toBeVisible();
  await page.keyboard.press("End");
  await expect(item(page, name(19_999))).toBeInViewport();
});
