import { defineConfig, type UserConfig } from "vite";
import { notices } from "./notices.ts";

/** What the server serves. Its links are relative, so it works under any prefix. */
const pages: UserConfig = {
  base: "./",
  plugins: [notices({ inline: false })],
  build: { outDir: "../../referee/server/pages", emptyOutDir: true, modulePreload: { polyfill: false } },
};

/** One script and one style sheet, which `--html` writes into its single file. */
const replay: UserConfig = {
  publicDir: false,
  plugins: [notices({ inline: true })],
  build: {
    outDir: "../../referee/replay/html/built",
    emptyOutDir: true,
    lib: {
      entry: "src/replay/main.tsx",
      formats: ["iife"],
      name: "replay",
      fileName: () => "page.js",
      cssFileName: "page",
    },
  },
};

export default defineConfig(({ mode }) => (mode === "replay" ? replay : pages));
