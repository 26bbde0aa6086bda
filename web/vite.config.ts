import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    // crumbsd embeds this folder.
    outDir: "../internal/server/board/page/built",
    emptyOutDir: true,
    // The page's policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
