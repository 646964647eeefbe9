// node build.js CHECKOUT WASM OUTPUT bundles the page. Everything goes into one script, so that the
// page fetches nothing and opens from a disk too.
import { copyFileSync, readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const [checkout = "", wasm = "", outdir = ""] = process.argv.slice(2);

// The page opens on this one.
const FIRST_EXAMPLE = "gallery/spiral";

/** @param {string} path */
const read = (path) => readFileSync(join(checkout, path), "utf8");

/**
 * The name and parameters in each match.
 * @param {string} path
 * @param {RegExp} pattern
 * @returns {Signature[]}
 */
function signatures(path, pattern) {
  const matches = [...read(path).matchAll(pattern)];
  if (matches.length === 0) throw new Error(`nothing in ${path} matches ${pattern.source}`);
  return matches.map(([, name = "", list = ""]) => ({
    name,
    parameters: list.replaceAll("\\", ""),
  }));
}

/** @type {typeof VOCABULARY} */
const vocabulary = {
  keywords: signatures("compiler/lexer.h", /\bX\([A-Z_]+, "(\w+)"\)/g).map(({ name }) => name),
  builtins: signatures("vm/bytecode/builtins.h", /^ *X\((\w+), \w+, \w+, "(.*)"\)/gm),
  stage: signatures("vm/stage/stage.mt", /^(?:extern )?fn (\w+)\((.*?)\)(?: *\{| *\/\/|$)/gm),
};

/**
 * @param {string} folder
 * @returns {Example[]}
 */
function examplesIn(folder) {
  const files = readdirSync(join(checkout, "lang-examples", folder));
  return files
    .filter((file) => file.endsWith(".mt"))
    .sort()
    .map((file) => {
      const name = join(folder, basename(file, ".mt"));
      // What the tests expect an example to print is left out.
      const text = read(`lang-examples/${name}.mt`).replace(/^\/\/ out:.*\n/gm, "");
      const words = basename(name).replaceAll("_", " ");
      return {
        name,
        title: words.charAt(0).toUpperCase() + words.slice(1),
        group: /^import stage/m.test(text) ? "On the stage" : "Text only",
        text: `${text.trimEnd()}\n`,
      };
    });
}

const examples = [...examplesIn("gallery"), ...examplesIn(".")].sort(
  (a, b) => Number(b.name === FIRST_EXAMPLE) - Number(a.name === FIRST_EXAMPLE),
);

const common = { bundle: true, minify: true, target: "es2022" };
const worker = await build({ ...common, entryPoints: ["src/worker.ts"], write: false });
await build({
  ...common,
  entryPoints: { playground: "src/main.ts", style: "style.css" },
  outdir,
  alias: { "mt.wasm": wasm },
  loader: { ".wasm": "binary" },
  define: {
    VOCABULARY: JSON.stringify(vocabulary),
    EXAMPLES: JSON.stringify(examples),
    WORKER_SOURCE: JSON.stringify(worker.outputFiles[0]?.text),
  },
});
for (const file of ["index.html", "icon.svg"]) copyFileSync(file, join(outdir, file));
