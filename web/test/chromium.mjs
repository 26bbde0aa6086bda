import { execSync } from "node:child_process";

const onPath = () =>
  execSync("command -v chromium || command -v chromium-browser || command -v google-chrome || true").toString().trim();

const executablePath = process.env.CHROMIUM || onPath();
if (!executablePath) throw new Error("there is no chromium on the PATH: install it, or name a browser in CHROMIUM");

export const launchOptions = { executablePath, args: ["--disable-gpu", "--disable-quic"] };
