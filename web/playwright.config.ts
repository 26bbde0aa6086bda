import { defineConfig } from "@playwright/test";
import { launchOptions } from "./test/chromium.mjs";

export default defineConfig({
  testDir: "test",
  // A browser and its server keep two cores busy.
  workers: 1,
  forbidOnly: !!process.env.CI,
  // Each wait is for a condition, so these only bound a failure.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  reporter: process.env.CI ? "dot" : "list",
  use: { launchOptions, viewport: { width: 1440, height: 900 }, actionTimeout: 60_000, locale: "en-US", timezoneId: "UTC" },
});
