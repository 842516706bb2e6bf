// Bundles each entry point into the Python package. With --check, fails if a bundle is out of date.

import { readFile } from "node:fs/promises";
import { build } from "esbuild";

const BUNDLES = { "report/page/report": "src/report/main.tsx", "app/page/app": "src/app/main.tsx" };

const check = process.argv.includes("--check");
const { outputFiles = [] } = await build({
  entryPoints: BUNDLES,
  outdir: "../src/arde",
  bundle: true,
  minify: true,
  target: "es2022",
  banner: {
    js: "/* Built from frontend/. Includes Preact: MIT License, (c) 2015-present Jason Miller. */",
  },
  write: !check,
});

for (const { path, text } of outputFiles) {
  if (text !== (await readFile(path, "utf8"))) {
    console.error(`${path} is out of date. Run \`make frontend\`, and commit it.`);
    process.exitCode = 1;
  }
}
