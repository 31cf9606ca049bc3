// Bundles the pages into the Python package. With --check, it only says whether what is there is current.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const TARGET = "../rulener/workbench/static";

const ENTRIES = [
  { in: "src/main.tsx", out: "app" },
  { in: "src/styles/app.css", out: "app" },
  { in: "src/review/main.tsx", out: "review" },
  { in: "src/review/review.css", out: "review" },
];

const { outputFiles, metafile } = await build({
  entryPoints: ENTRIES.filter((entry) => existsSync(entry.in)),
  outdir: TARGET,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  banner: { js: "// Built by frontend/build.js. LICENSES.txt, beside this file, credits the packages in it." },
  metafile: true,
  write: false,
});

function licence(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = ["The scripts in this folder hold these packages.\n", ...[...new Set(folders)].sort().map(licence)];
const files = [
  ...outputFiles.map((file) => [basename(file.path), file.text]),
  ["LICENSES.txt", licences.join(`\n${"-".repeat(80)}\n\n`)],
];

for (const [name, text] of files) {
  const path = join(TARGET, name);
  if (!process.argv.includes("--check")) {
    mkdirSync(TARGET, { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date; run "npm run build" in frontend/`);
    process.exitCode = 1;
  }
}
