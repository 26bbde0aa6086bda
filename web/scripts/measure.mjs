// Times a board in Chromium for scripts/bench, beside a bare page on the same server, and prints the medians in seconds as JSON.
// Usage: measure.mjs URL ISSUES-LOG FIRST-READY-ID RARE-WORD MATCHES
import { appendFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "../test/chromium.mjs";

const [address = "", log = "", id = "", rareWord = "", matches = ""] = process.argv.slice(2);
const { origin, hash } = new URL(address);
const rounds = 7;
const now = () => performance.timeOrigin + performance.now();

/** @typedef {import("@playwright/test").Page} Page */

/** Runs in each page. It gives seen(), and makes the server's "not found" into the least page that could show an issue live. */
function prepare(/** @type {{token: string, id: string}} */ { token, id }) {
  /** Resolves to the time at which a frame that meets the condition has been drawn. */
  const seen = (/** @type {string} */ selector, text = "") =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)?.textContent?.includes(text)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  Object.assign(window, { seen, first: seen(`[data-id="${id}"]`) });
  if (location.pathname !== "/assets/bare") return;
  const headers = { Authorization: `Bearer ${token}` };
  const show = async () => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "show", params: { id, fields: ["title"] } });
    const { result } = await (await fetch("/rpc", { method: "POST", headers, body })).json();
    document.body.dataset.id = id;
    document.body.textContent = result.title;
  };
  addEventListener("input", show);
  addEventListener("DOMContentLoaded", async () => {
    await show();
    const reader = (await fetch("/events", { headers })).body?.getReader();
    while (reader && !(await reader.read()).done) await show();
  });
}

const seen = (/** @type {Page} */ page, /** @type {string[]} */ ...args) =>
  page.evaluate(`void (window.next = seen(...${JSON.stringify(args)}))`);

/** @returns {Promise<number>} */
const awaited = (/** @type {Page} */ page, /** @type {string} */ promise) =>
  page.evaluate(`Promise.race([${promise}, new Promise((_, fail) => setTimeout(fail, 30000, "the page never showed it"))])`);

const append = (/** @type {object} */ fields) =>
  appendFileSync(log, `${JSON.stringify({ id, updated_at: new Date(), ...fields })}\n`);

let titles = 0;

async function change(/** @type {Page} */ page) {
  const title = `Changed ${process.pid}.${titles++}.`;
  await seen(page, `[data-id="${id}"]`, title);
  const began = now();
  append({ title });
  return (await awaited(page, "next")) - began;
}

/** Types into the search box, and waits for the count of matches. */
async function search(/** @type {Page} */ page, /** @type {string} */ word, /** @type {string} */ count) {
  await seen(page, ...(page.url().includes("/bare") ? ["body"] : [".total", count]));
  /** @type {number} */
  const began = await page.evaluate((value) => {
    const [box, at] = [document.querySelector("input[type=search]") ?? document.body, performance.timeOrigin + performance.now()];
    Object.assign(box, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    return at;
  }, word);
  return (await awaited(page, "next")) - began;
}

/** Returns the 95th percentile of the time between frames, while the list scrolls and another program writes 100 times a second. */
async function scroll(/** @type {Page} */ page) {
  const storm = setInterval(() => append({ title: `Storm ${titles++}` }), 10);
  const gaps = await page.evaluate(async () => {
    /** @type {number[]} */
    const times = [];
    while (times.length < 180) {
      times.push(await new Promise(requestAnimationFrame));
      document.querySelector("main .scroller")?.scrollBy(0, 60);
    }
    return times.slice(1).map((time, i) => time - (times[i] ?? 0));
  });
  clearInterval(storm);
  return gaps.sort((a, b) => a - b)[Math.floor(0.95 * gaps.length)] ?? 0;
}

const browser = await chromium.launch(launchOptions);
/** @type {Record<string, number[]>} */
const samples = {};
for (let round = 0; round < rounds; round++) {
  for (const [prefix, path] of [
    ["bare ", "/assets/bare"],
    ["", "/issues?show=ready"],
  ]) {
    const note = (/** @type {string} */ name, /** @type {number} */ ms) => {
      samples[prefix + name] = [...(samples[prefix + name] ?? []), ms / 1000];
    };
    // A new context has nothing cached.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(prepare, { token: hash.slice(1), id });
    // The browser goes on starting the context's processes, which is no part of loading a page.
    await pause(700);
    await page.goto(origin + path + hash, { waitUntil: "commit" });
    note("first", await awaited(page, "first.then((at) => at - performance.timeOrigin)"));
    await pause(400);
    note("change", await change(page));
    if (!prefix) await page.getByRole("link", { name: "All", exact: true }).click();
    await pause(400);
    if (round === rounds - 1) note("frame", await scroll(page));
    await pause(200);
    note("rare", await search(page, rareWord, matches));
    await pause(200);
    note("common", await search(page, "cache", "+"));
    await page.close();
  }
}
await browser.close();
const median = (/** @type {number[]} */ all) => all.sort((a, b) => a - b)[Math.floor(all.length / 2)];
console.log(JSON.stringify(Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, median(all)]))));
