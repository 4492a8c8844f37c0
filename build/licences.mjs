import { readdir, readFile } from 'node:fs/promises';

const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)\b/i;

/** The folder of the package that a bundled file comes from; undefined for the project's own files. */
function packageFolder(input) {
  const path = input.replace(/^wasm:embedded:/, 'node_modules/');
  return /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
}

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const files = (await readdir(folder)).filter((file) => LICENCE_FILE.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, 'utf8')));
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence`);
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts.map((text) => text.trim())].join(
    '\n\n',
  );
}

/** A comment with the project's licence, and that of each package that esbuild put into a bundle. */
export async function licenceComment({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = [...new Set(inputs.map(packageFolder).filter(Boolean))];
  const notices = (await Promise.all(folders.map(noticeOf))).sort();
  const own = `Freshness Guard\n\n${(await readFile('LICENSE', 'utf8')).trim()}\n\nIt includes the packages below.`;
  return `/*!\n${[own, ...notices].join('\n\n----------\n\n').replaceAll('*/', '* /').replaceAll('\r', '')}\n*/\n`;
}
