import { choose, expect, expectIssues, item, panel, region, test, visit } from "./fixtures";

test("a refused write gives its reason and keeps the draft", async ({ page, project, open }) => {
  await open("/issues?issue=t-store");
  await page.getByRole("button", { name: "Edit: Title" }).click();
  const [title, long] = [page.getByRole("textbox", { name: "Title" }), "x".repeat(501)];
  await title.fill(long);
  await title.press("Enter");
  await expect(panel(page).getByRole("alert")).toContainText("500");
  await expect(title).toHaveValue(long);
  await page.getByRole("button", { name: "Discard" }).click();

  await page.keyboard.press("C");
  await page.getByRole("combobox").fill("Not mine to close");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("agent-1 has held it since");
  await expect(page.getByRole("combobox")).toHaveValue("Not mine to close");
  await page.keyboard.press("Escape");

  await page.keyboard.press("c");
  await page.getByRole("textbox", { name: "Title" }).fill("Below a task");
  await page.getByRole("dialog").getByRole("button", { name: "Parent" }).click();
  await choose(page, "t-tax");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("t-tax");
  await page.reload();
  await page.getByRole("button", { name: "New issue" }).click();
  await expect(page.getByRole("textbox", { name: "Title" })).toHaveValue("Below a task");
  expect(await project.show("t-store")).toMatchObject({ title: "Store the cart", status: "in_progress" });
});

test("closing a gated issue gives the line to run, and runs nothing", async ({ page, project, open }) => {
  await project.cr("update", "t-tax", "--verify", "touch ran");
  await open("/issues?issue=t-tax");
  await expect(region(page, "Gate")).toContainText("$ touch ran");
  await page.keyboard.press("s");
  await page.getByRole("option", { name: "Closed" }).click();
  await expect(page.getByRole("alert").locator("code")).toHaveText("cr close t-tax");
  await project.sh("test ! -e ran && cr close t-tax && test -e ran");
  await expect(page.getByTitle("Change: Status")).toContainText("Closed");
});

test("a draft survives a live change and a reload, and overwrites nobody unasked", async ({ page, project, open }) => {
  await open("/issues?issue=t-crash");
  await page.getByRole("textbox", { name: "Comment" }).fill("Half a thought");
  await page.getByRole("button", { name: "Edit: Description" }).click();
  const box = page.getByRole("textbox", { name: "Description" });
  await box.fill("Mine");
  await project.cr("update", "t-crash", "--title", "Renamed meanwhile");
  await expect(panel(page).getByRole("heading", { name: "Renamed meanwhile" })).toBeVisible();
  await expect(box).toBeFocused();
  await page.reload();
  await expect(box).toHaveValue("Mine");
  await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("Half a thought");

  await project.cr("update", "t-crash", "-d", "Theirs");
  await expect(panel(page).getByRole("alert")).toContainText("It now says:Theirs");
  const checked = page.waitForResponse((response) => !!response.request().postData()?.includes('"id":"uid:'));
  await box.press("Control+Enter");
  await checked;
  await expect(box).toBeEditable();
  await page.getByRole("button", { name: "Replace it with mine" }).click();
  await expect(box).toBeHidden();
  expect(await project.show("t-crash")).toMatchObject({ title: "Renamed meanwhile", description: "Mine" });
});

test("a save that races another writer does not overwrite it", async ({ page, project, open }) => {
  await open("/issues?issue=t-crash");
  await page.getByRole("button", { name: "Edit: Description" }).click();
  await page.getByRole("textbox", { name: "Description" }).fill("Mine");
  await page.route("**/rpc", async (route) => {
    if (route.request().postDataJSON().method === "update") await project.cr("update", "t-crash", "-d", "Just before");
    await route.continue();
  });
  const refused = page.waitForResponse((response) => response.request().postDataJSON()?.method === "update");
  await page.getByRole("button", { name: "Save" }).click();
  await refused;
  await expect(panel(page).getByRole("alert")).toContainText("Just before");
  await expect(page.getByRole("textbox", { name: "Description" })).toHaveValue("Mine");
  expect((await project.show("t-crash")).description).toBe("Just before");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

for (const mode of ["the daemon", "no daemon"]) {
  test(`two tabs and an agent edit at once, with ${mode}`, async ({ page, context, project }) => {
    if (mode === "the daemon") await project.cr("daemon", "start");
    const server = await project.serve();
    const other = await context.newPage();
    await visit(page, server, "/issues?issue=t-tax");
    await visit(other, server, "/board?issue=t-tax");
    await page.getByRole("button", { name: "Edit: Description" }).click();
    await page.getByRole("textbox", { name: "Description" }).fill("From the first tab");
    await other.getByRole("button", { name: "Add: Notes" }).click();
    await other.getByRole("textbox", { name: "Notes" }).fill("From the second tab");
    await Promise.all([
      project.sh(
        'export CRUMBS_ACTOR=agent-3; cr claim t-tax; for i in 1 2 3; do cr comment add t-tax "Step $i"; cr update t-tax --add-label l$i; done',
      ),
      page.getByRole("button", { name: "Save" }).click(),
      other.getByRole("button", { name: "Save" }).click(),
    ]);
    for (const tab of [page, other]) {
      await expect(panel(tab).locator(".markdown")).toHaveText([
        "From the first tab",
        "From the second tab",
        "Step 1",
        "Step 2",
        "Step 3",
      ]);
      await expect(tab.getByTitle("Change: Labels")).toContainText("l1l2l3");
    }
    await expectIssues(region(other, "In progress"), ["t-store", "t-tax"]);

    // The board carries on by itself when the daemon goes.
    await project.sh("cr daemon stop; cr update t-tax --title 'Still live'");
    await expect(item(page, "t-tax")).toContainText("Still live");
  });
}

test("says when its server is away, and catches up when it is back", async ({ page, project, server, open }) => {
  await open("/issues?issue=t-tax");
  await page.getByRole("textbox", { name: "Comment" }).fill("Written in the dark");
  await expect(item(page, "t-pay")).toBeVisible();
  await server.stop("SIGKILL");
  await expect(page.getByText("The server is away")).toBeVisible();
  await page.getByRole("button", { name: "Comment", exact: false }).last().click();
  await expect(panel(page).getByRole("alert")).toContainText("does not answer");
  await project.cr("update", "t-pay", "--title", "Changed meanwhile");
  await expect(item(page, "t-pay")).toContainText("Take the payment");

  expect((await project.serve()).url.href).toBe(server.url.href);
  await expect(item(page, "t-pay")).toContainText("Changed meanwhile");
  await expect(page.getByText("The server is away")).toBeHidden();
  await page.getByRole("textbox", { name: "Comment" }).press("Control+Enter");
  await expect(region(page, "Comments").getByRole("listitem")).toHaveText([/Written in the dark/]);
});

test("a write whose answer was lost is not made twice", async ({ page, project, open }) => {
  await open("/issues?issue=t-tax");
  let lost = false;
  await page.route("**/rpc", async (route) => {
    if (lost || route.request().postDataJSON().method !== "comment.add") return route.continue();
    lost = true;
    await route.fetch();
    await route.abort();
  });
  const box = page.getByRole("textbox", { name: "Comment" });
  await box.fill("Only once");
  await box.press("Control+Enter");
  await expect(panel(page).getByRole("alert")).toContainText("does not answer");
  await page.reload();
  await box.press("Control+Enter");
  await expect(box).toHaveValue("");
  expect((await project.show("t-tax")).comments).toHaveLength(1);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a write's warning passes with its toast, and the project's stays until it is mended", async ({ page, project, open }) => {
  await open("/issues?issue=t-tax");
  const [banners, toast] = [page.locator(".banners"), page.locator(".toast")];
  await page.getByRole("button", { name: "Edit: Title" }).click();
  await page.getByRole("textbox", { name: "Title" }).fill("Add the tax");
  await page.keyboard.press("Enter");
  await expect(toast).toContainText("That replaces the title of t-tax.");
  await expect(banners).toBeEmpty();
  await toast.evaluate((element) => element.getAnimations()[0]?.finish());
  await expect(toast).toBeHidden();

  await project.sh("echo 'not JSON' >>.crumbs/issues.jsonl; cr update t-tax -p 1");
  await expect(banners).toContainText("issues.jsonl");
  await project.sh(
    "grep -v '^not JSON' .crumbs/issues.jsonl >../mended; mv ../mended .crumbs/issues.jsonl; cr update t-tax -p 2",
  );
  await expect(banners).toBeEmpty();
});
