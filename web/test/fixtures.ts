import { test as base, expect, type Page } from "@playwright/test";
import { Project, shop } from "./project";

export { expect };

type Server = Awaited<ReturnType<Project["serve"]>>;

/** Opens an address of a board, and waits until the page knows its project. */
export async function visit(page: Page, { url }: Server, path = "/") {
  await page.goto(url.origin + path + url.hash);
  await expect(page).toHaveTitle(/· shop$/);
}

interface Fixtures {
  /** An empty folder. */
  folder: Project;
  /** The shop project. */
  project: Project;
  server: Server;
  open: (path?: string) => Promise<void>;
  /** Fails any test whose pages throw, break their policy or turn to another host. */
  watch: undefined;
}

export const test = base.extend<Fixtures>({
  context: async ({ context }, use) => {
    // A toast waits for the test, however slow the machine is.
    await context.addInitScript(() => addEventListener("animationstart", () => document.getAnimations()[0]?.pause()));
    await use(context);
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = new Project();
    await use(folder);
    await folder.remove();
  },
  project: async ({ folder }, use) => {
    await folder.init();
    await folder.sh(shop);
    await use(folder);
  },
  server: async ({ project }, use) => use(await project.serve()),
  open: ({ page, server }, use) => use((path) => visit(page, server, path)),
  watch: [
    async ({ context }, use) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(String(error.error().stack)));
      context.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
      context.on("request", (request) => !/^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
      await use(undefined);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export const item = (page: Page, id: string) => page.locator(`main [data-id="${id}"]`);

export const panel = (page: Page) => page.getByRole("complementary");

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** Waits until the part of the page shows just these issues, in this order. */
export const expectIssues = (within: Page | ReturnType<Page["locator"]>, ids: string[]) =>
  expect.poll(() => within.locator("[data-id]").evaluateAll((all) => all.map((element) => element.dataset.id))).toEqual(ids);

/** Types into the open picker, and takes its first option. */
export async function choose(page: Page, text: string) {
  const input = page.getByRole("combobox");
  await expect(input).toBeFocused();
  const title = await input.getAttribute("aria-label");
  await input.fill(text);
  await input.press("Enter");
  await expect(page.getByRole("combobox", { name: title ?? "", exact: true })).toBeHidden();
}
