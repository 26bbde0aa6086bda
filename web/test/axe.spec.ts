import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, item, region, test } from "./fixtures";

async function check(page: Page, where: string) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      grave.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
      where,
    )
    .toEqual([]);
  expect.soft(await page.evaluate(() => document.body.scrollWidth - innerWidth), `${where} is too wide`).toBe(0);
}

const more = `
cr update t-tax --verify 'seq 99; false' --max-attempts 1 --due 2020-01-01 --acceptance-criteria 'It rounds'
! cr close t-tax
cr update t-logo -d '# Why

A [link](https://example.com), \`code\` and

> a quote

- [x] a task

${"|wide".repeat(30)}
${"|-".repeat(30)}' --add-label art
cr comment add t-logo 'Nearly there'
`;

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 390],
] as const) {
  test(`axe finds nothing serious, ${colorScheme} at ${width} pixels`, async ({ page, project, server, open }) => {
    await project.sh(more);
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    for (const path of [
      "/",
      "/board",
      "/board?as=lanes",
      "/issues?as=tree&show=all&no_type=chore",
      "/graph?root=t-cart",
      "/timeline",
    ]) {
      await open(path);
      await expect(item(page, "t-logo")).toBeAttached();
      await check(page, path);
    }

    await open("/issues?issue=t-logo");
    await expect(region(page, "Attempts")).toBeVisible();
    await expect(page.getByRole("heading", { name: "Why" })).toBeVisible();
    await page.keyboard.press("E");
    await page.keyboard.type("x");
    await project.cr("update", "t-logo", "--title", "Theirs");
    await expect(page.getByRole("alert")).toBeVisible();
    await check(page, "an issue");

    await open("/issues?issue=t-tax");
    await expect(region(page, "Gate")).toBeVisible();
    await check(page, "a stuck issue");
    await page.keyboard.press("Escape");
    await page.keyboard.press("j");
    await page.keyboard.press("x");
    for (const key of ["Control+k", "c", "?"]) {
      await page.keyboard.press(key);
      await expect(
        page
          .getByRole("dialog")
          .getByRole(key === "Control+k" ? "option" : "button")
          .first(),
      ).toBeVisible();
      await check(page, `the dialog of ${key}`);
      await page.keyboard.press("Escape");
    }
    await page.getByRole("searchbox").fill("nothing-has-this");
    await expect(page.getByText("No issue matches")).toBeVisible();
    await server.stop();
    await expect(page.getByText("The server is away")).toBeVisible();
    await check(page, "nothing found, with a selection and no server");
  });
}
