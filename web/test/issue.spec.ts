import { choose, expect, item, panel, region, test, visit } from "./fixtures";

test("creates an issue, and edits each of its texts in place", async ({ page, project, open }) => {
  await open("/issues");
  await page.keyboard.press("c");
  await page.getByLabel("Title").fill("Print a receipt");
  await page.getByLabel("Description").fill("On paper");
  await page.getByRole("button", { name: "Parent" }).click();
  await choose(page, "t-cart");
  await page.getByRole("button", { name: "Medium" }).click();
  await choose(page, "high");
  await page.getByLabel("Title").press("Control+Enter");
  await page.getByRole("link", { name: "Print a receipt" }).click();
  const [id = ""] = await project.ids("search", "receipt");
  expect(await project.show(id)).toMatchObject({ description: "On paper", parent: "t-cart", priority: 1 });

  const type = async (label: string, text: string) => {
    const box = page.getByRole("textbox", { name: label, exact: true });
    await expect(box).toBeFocused();
    await box.fill(text);
    await box.press("Control+Enter");
    await expect(box).toBeHidden();
  };
  await panel(page).getByRole("heading", { name: "Print a receipt" }).click();
  await type("Title", "Mail a receipt");
  await page.keyboard.press("e");
  await type("Description", "## By mail\n\n- [x] with `code`\n- [ ] and a [link](https://example.com/)");
  await expect(panel(page).getByRole("heading", { name: "By mail" })).toBeVisible();
  await expect(panel(page).getByRole("link", { name: "link", exact: true })).toHaveAttribute("href", "https://example.com/");
  await expect(
    panel(page)
      .getByRole("listitem")
      .filter({ has: page.getByRole("img", { name: "Done:" }) }),
  ).toHaveText("with code");
  for (const label of ["User story", "Design", "Notes"]) {
    await page.getByRole("button", { name: `Add: ${label}` }).click();
    await type(label, `Its ${label}`);
  }
  await page.getByRole("button", { name: "Add: Deliverables" }).click();
  await type("New deliverable", "mail.go");
  await page.getByRole("button", { name: "Add: Acceptance criteria" }).click();
  await type("New criterion", "It arrives");
  await page.getByRole("button", { name: "New criterion" }).click();
  await type("New criterion", "It is right\non two lines");
  await page.getByText("It arrives", { exact: true }).click();
  await type("Acceptance criteria 1", "");
  await page.keyboard.press("m");
  await page.keyboard.type("Looks good");
  await page.keyboard.press("Control+Enter");
  await expect(region(page, "Comments").getByRole("listitem")).toContainText("Looks good");
  await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("");

  expect(await project.show(id)).toMatchObject({
    title: "Mail a receipt",
    user_story: "Its User story",
    design: "Its Design",
    notes: "Its Notes",
    deliverables: ["mail.go"],
    acceptance_criteria: ["It is right\non two lines"],
    comments: [{ author: "lead", text: "Looks good" }],
  });
  await expect(region(page, "History")).toContainText("title Print a receipt → Mail a receipt");
});

test("changes every property, and links, closes, reopens and deletes", async ({ page, project, open }) => {
  await open("/issues?issue=t-crash");
  for (const [property, value] of Object.entries({
    Priority: "low",
    Assignee: "lead",
    Labels: "urgent",
    Parent: "t-cart",
    Due: "2131-03-01",
    Deferred: "2130-01-01",
    Status: "progress",
  })) {
    await page.getByTitle(`Change: ${property}`).click();
    await choose(page, value);
  }
  await page.keyboard.press("Control+k");
  await choose(page, "estimate");
  await choose(page, "45");
  await page.keyboard.press("Control+k");
  await choose(page, "external ref");
  await choose(page, "gh-12");
  expect(await project.show("t-crash")).toMatchObject({
    priority: 3,
    assignee: "lead",
    labels: ["urgent"],
    parent: "t-cart",
    due_at: "2131-03-01T00:00:00Z",
    defer_until: "2130-01-01T00:00:00Z",
    status: "in_progress",
    estimated_minutes: 45,
    external_ref: "gh-12",
  });
  await expect(item(page, "t-crash")).toContainText("due Mar 1, 2131");
  for (const [key, value] of Object.entries({
    a: "nobody",
    l: "urgent",
    P: "no parent",
    D: "no date",
    d: "no date",
    s: "open",
    b: "t-tax",
  })) {
    await page.keyboard.press(key);
    await choose(page, value);
  }
  expect(await project.show("t-crash")).toMatchObject({
    assignee: null,
    labels: [],
    parent: null,
    due_at: null,
    defer_until: null,
    blocked_by: ["t-tax"],
  });
  await expect(panel(page)).toContainText("Not ready. It waits for t-tax");

  await page.keyboard.press("L");
  await choose(page, "related");
  await choose(page, "t-old");
  await page.getByRole("button", { name: "Remove the link to t-tax" }).click();
  await expect(region(page, "Links").getByRole("listitem")).toHaveText(["Related tot-oldChoose a name"]);

  await page.keyboard.press("C");
  await choose(page, "Cannot happen");
  expect(await project.show("t-crash")).toMatchObject({ status: "closed", close_reason: "Cannot happen" });
  await panel(page).getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByTitle("Change: Status")).toContainText("Open");
  await page.keyboard.press("Control+Backspace");
  await expect(page.getByTitle("Change: Status")).toContainText("Deleted");
  await region(page, "History")
    .getByRole("listitem")
    .filter({ hasText: "deleted" })
    .getByRole("button", { name: "Undo" })
    .click();
  await expect.poll(() => project.ids("ready")).toContain("t-crash");
});

test("shows children, attempts, verdicts, gate output and commits", async ({ page, project, open }) => {
  await project.sh(`
    cr update t-tax --verify 'printf "3 tests \\033[31mfailed"; exit 3' --max-attempts 4
    ! cr close t-tax
    git commit -q --allow-empty -m 'Paint the logo (t-logo)'`);
  await open("/issues?issue=t-cart");
  await expect(region(page, "Children").getByRole("listitem")).toHaveCount(5);
  await region(page, "Children").getByRole("link", { name: "t-logo" }).click();
  await expect(region(page, "Attempts").locator("ol > li")).toHaveText([
    /^cook#1completed\$1\.25.*A red logo$/,
    /^serve#1needs changes.*Too redmajor logo\.svg +It glares$/,
    /^cook#2completed\$0\.50.*A blue logo$/,
    /^serve#2running/,
  ]);
  await expect(panel(page)).toContainText("agent-2 has held this for");
  await expect(region(page, "Commits")).toContainText("Paint the logo");
  await open("/issues?issue=t-tax");
  await expect(region(page, "Gate")).toContainText("1 of 4 attempts usedexit 3");
  await expect(region(page, "Gate")).toContainText("3 tests failed");
  await open("/issues?issue=t-nothing");
  await expect(panel(page).getByRole("alert")).toContainText('no issue has the id "t-nothing"');
});

test("a name or an id that is typed whole is the one that Enter takes", async ({ page, folder }) => {
  const others = Array.from({ length: 40 }, (_, i) => ({ id: `t-1${i}`, title: "Other", assignee: "agent-10" }));
  folder.beads([...others, { id: "t-1", title: "The one", priority: 4, assignee: "agent-1" }, { id: "t-job", title: "Job" }]);
  await folder.cr("import-beads");
  await visit(page, await folder.serve(), "/issues?issue=t-job");
  await page.keyboard.press("a");
  await choose(page, "agent-1");
  await page.keyboard.press("b");
  await choose(page, "t-1");
  expect(await folder.show("t-job")).toMatchObject({ assignee: "agent-1", blocked_by: ["t-1"] });
});

test("a new issue starts where the view is narrowed to", async ({ page, project, open }) => {
  await open("/issues?epic=t-cart&label=money");
  await page.keyboard.press("c");
  await page.getByRole("textbox", { name: "Title" }).fill("Give change");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Give change" })).toBeVisible();
  const [id = ""] = await project.ids("search", "change");
  expect(await project.show(id)).toMatchObject({ parent: "t-cart", labels: ["money"] });
});
