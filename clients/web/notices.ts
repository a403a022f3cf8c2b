/** Gathers the notices of the code that a build bundles, which that code's licences require. */
import type { Plugin, Rolldown } from "vite";

const FILE = "third-party-notices.txt";
const HEADING = "This page bundles the software below. These terms are those of that software alone.";
const RULE = `\n\n${"-".repeat(80)}\n\n`;
/** Some packages name the Apache License without shipping its text. The compiler ships it. */
const APACHE = "../typescript/node_modules/typescript/LICENSE.txt";

type Files = Rolldown.PluginContext["fs"];

/** With `inline`, they head the script, which must stand alone. Else they are a file beside the page. */
export function notices({ inline }: { inline: boolean }): Plugin {
  return {
    name: "notices",
    enforce: "post",
    transformIndexHtml: (html) => html.replace("<head>", `<head>\n    <!-- Bundled software: see ${FILE} -->`),
    async generateBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((each) => each.type === "chunk");
      const modules = chunks.flatMap((chunk) => Object.entries(chunk.modules));
      const ids = modules.filter(([, { renderedLength }]) => renderedLength).map(([id]) => id);
      const text = await noticesOf(this.fs, ids.sort());
      if (!inline) this.emitFile({ type: "asset", fileName: FILE, source: `${text}\n` });
      else if (/\*\/|<\/script|<!--/i.test(text)) this.error("A notice would break out of its comment.");
      else for (const chunk of chunks) chunk.code = `/*!\n${text}\n*/\n${chunk.code}`;
    },
  };
}

async function noticesOf(fs: Files, ids: string[]): Promise<string> {
  const found = new Map<string, Set<string>>();
  for (const id of ids) {
    // The bundler's own helpers have no file.
    const helper = /^\0(vite|rolldown)\b/.exec(id)?.[1];
    const folder = helper ? `node_modules/${helper}` : /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
    const header = id.startsWith("\0") ? [] : headerOf(await read(fs, id));
    if (!folder && !header.length) continue;
    const [title, texts] = folder ? await licenceOf(fs, folder) : [id.replace(/^.*\/src\//, ""), []];
    found.set(title, new Set([...(found.get(title) ?? texts), ...header]));
  }
  const sections = [...found.keys()].sort().map((title) => [title, ...found.get(title)!].join("\n\n"));
  const lacking = sections.find((section) => !/copyright/i.test(section));
  if (lacking) throw new Error(`No copyright notice was found for ${lacking}`);
  if (sections.some((section) => /Apache[- ](License|2)/.test(section))) sections.push(await read(fs, APACHE));
  return [HEADING, ...sections].join(RULE);
}

async function licenceOf(fs: Files, folder: string): Promise<[string, string[]]> {
  const { name, version, license } = JSON.parse(await read(fs, `${folder}/package.json`));
  const files = (await fs.readdir(folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file)).sort();
  const texts = await Promise.all(files.map((file) => read(fs, `${folder}/${file}`)));
  // Vite goes on to list what it bundles itself, none of which reaches a page.
  return [`${name} ${version} (${license})`, texts.map((text) => text.split("\n# Licenses of bundled")[0]!.trim())];
}

/** The comment at the head of a file, if it is a copyright notice. */
function headerOf(source: string): string[] {
  const comment = /^(\/\/.*\n)+/.exec(source)?.[0] ?? "";
  return /copyright/i.test(comment) ? [comment.replace(/^\/\/ ?/gm, "").trim()] : [];
}

async function read(fs: Files, path: string): Promise<string> {
  return (await fs.readFile(path, { encoding: "utf8" })).replaceAll("\r\n", "\n").trim();
}
