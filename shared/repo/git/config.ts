import type { Git } from './git';

/** Each setting's key and value, in the order in which git reads them, so that the last of a key counts. */
export type Config = readonly (readonly [key: string, value: string])[];

/** All the settings that the guard goes by. One process serves for them all. */
const LIST = [
  'config',
  '--null',
  '--get-regexp',
  String.raw`^(filter\..*|remote\..*\.url|core\.(excludesfile|ignorecase))$`,
];

const latest = new WeakMap<Git, Config>();

function parse(output: string): Config {
  return output
    .split('\0')
    .slice(0, -1)
    .map((record) => {
      const [key = '', ...lines] = record.split('\n');
      return [key, lines.join('\n')];
    });
}

/** Asks git, even if it was asked before. */
export async function readConfig(git: Git): Promise<Config> {
  const config = parse(await git.text(LIST, { mayFindNothing: true }));
  latest.set(git, config);
  return config;
}

/** The settings as they were last read. */
export async function knownConfig(git: Git): Promise<Config> {
  return latest.get(git) ?? readConfig(git);
}

/** The same for code that cannot wait. Where git fails, there are none. */
export function knownConfigAtOnce(git: Git): Config {
  return latest.get(git) ?? parse(git.textAtOnce(LIST));
}
