import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parseJson } from '../base/json';
import { isJsonObject } from '../base/objects';
import { matchesOf, plainText } from '../base/text';
import { readFacts, versionsWhere } from './entry-history';
import type { Outcome } from './outcome';
import { oncePerState } from './repo-view';

/** What a manifest says, in any ecosystem. */
export interface Manifest {
  /** The package that it describes. */
  readonly name?: string;
  readonly dependencies: readonly string[];
  /** Those that it only passes on or pins, and that the project did not choose. */
  readonly indirect?: readonly string[];
  /** The programs that the package installs. */
  readonly programs?: readonly string[];
}

const at = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
const keysOf = (value: unknown): string[] => (isJsonObject(value) ? Object.keys(value) : []);
const valuesOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const groupsIn = (text: string, pattern: RegExp): string[] =>
  matchesOf(text, pattern).map(([, group = '']) => group);

/** The name in one of Python's requirements, such as `httpx[cli]>=0.27`. A URL or an option has none. */
const requirementName = (line: unknown): string[] =>
  textOf(line)?.match(/(?<=^\s*)[A-Za-z\d][\w.-]*(?=\s*(?:$|[[(<>=!~;@#\\]))/) ?? [];

function readPackageJson(text: string): Manifest {
  const json = parseJson(text);
  const tables = keysOf(json).filter((key) => /^(?:d|devD|peerD|optionalD)ependencies$/.test(key));
  return {
    name: textOf(at(json, 'name')),
    dependencies: tables.flatMap((key) => keysOf(at(json, key))),
    indirect: [
      ...[at(json, 'overrides'), at(json, 'resolutions'), at(json, 'pnpm', 'overrides')].flatMap(keysOf),
      ...(textOf(at(json, 'packageManager'))?.split('@', 1) ?? []),
    ],
    programs: keysOf(at(json, 'bin')),
  };
}

function readComposerJson(text: string): Manifest {
  const json = parseJson(text);
  return {
    name: textOf(at(json, 'name')),
    // The others, such as `php` and `ext-json`, are parts of the platform.
    dependencies: [at(json, 'require'), at(json, 'require-dev')]
      .flatMap(keysOf)
      .filter((name) => name.includes('/')),
    programs: valuesOf(at(json, 'bin')).map((path) => posix.basename(String(path))),
  };
}

function readPyproject(text: string): Manifest {
  const toml = parseToml(text);
  const [project, poetry] = [at(toml, 'project'), at(toml, 'tool', 'poetry')];
  const lists = [
    at(project, 'dependencies'),
    at(toml, 'build-system', 'requires'),
    at(toml, 'tool', 'uv', 'dev-dependencies'),
    ...[
      at(project, 'optional-dependencies'),
      at(toml, 'dependency-groups'),
      at(toml, 'tool', 'pdm', 'dev-dependencies'),
      at(toml, 'tool', 'hatch', 'metadata', 'hooks', 'uv-dynamic-versioning', 'optional-dependencies'),
    ].flatMap(valuesOf),
    at(toml, 'tool', 'hatch', 'metadata', 'hooks', 'uv-dynamic-versioning', 'dependencies'),
    ...valuesOf(at(toml, 'tool', 'hatch', 'envs')).map((one) => at(one, 'dependencies')),
  ];
  const tables = [
    at(poetry, 'dev-dependencies'),
    ...[poetry, ...valuesOf(at(poetry, 'group'))].map((group) => at(group, 'dependencies')),
  ];
  return {
    name: textOf(at(project, 'name') ?? at(poetry, 'name')),
    dependencies: [
      ...lists.flatMap(valuesOf).flatMap(requirementName),
      ...tables.flatMap(keysOf).filter((name) => name !== 'python'),
    ],
    programs: [at(project, 'scripts'), at(poetry, 'scripts')].flatMap(keysOf),
  };
}

function readCargoToml(text: string): Manifest {
  const toml = parseToml(text);
  const tables = [toml, at(toml, 'workspace'), ...valuesOf(at(toml, 'target'))].flatMap((section) =>
    ['dependencies', 'dev-dependencies', 'build-dependencies'].map((key) => at(section, key)),
  );
  return {
    name: textOf(at(toml, 'package', 'name')),
    dependencies: [
      ...tables.flatMap(keysOf),
      ...tables.flatMap(valuesOf).flatMap((one) => textOf(at(one, 'package')) ?? []),
    ],
    programs: valuesOf(at(toml, 'bin')).flatMap((one) => textOf(at(one, 'name')) ?? []),
  };
}

/** People call a module by its last word too. */
function readGoMod(text: string): Manifest {
  const spellings = (line: string): string[] => {
    const module = /[^\s]+/.exec(line)?.[0].replace(/[/.]v\d+$/, '') ?? '';
    return [module, posix.basename(module)];
  };
  const lines = groupsIn(text, /^(?:require)?[ \t]+([\w-]+\.[\w./~-]+[ \t]+v\d.*)/gm);
  const isIndirect = (line: string): boolean => /\/\/ *indirect/.test(line);
  const [name, program] = groupsIn(text, /^module[ \t]+(\S+)/gm).flatMap(spellings);
  return {
    name,
    dependencies: lines.filter((line) => !isIndirect(line)).flatMap(spellings),
    indirect: lines.filter(isIndirect).flatMap(spellings),
    programs: program === undefined ? [] : [program],
  };
}

/** A list that a tool has locked or compiled has all that gets installed, and not what the project chose. */
function readRequirements(text: string, path: string): Manifest {
  const names = text.split('\n').flatMap(requirementName);
  const isLocked = /[._-]lock\b/.test(path) || /^\s+# via\b/m.test(text);
  return isLocked ? { dependencies: [], indirect: names } : { dependencies: names };
}

const READERS: readonly (readonly [RegExp, (text: string, path: string) => Manifest])[] = [
  [/(?:^|\/)package\.json$/, readPackageJson],
  [/(?:^|\/)composer\.json$/, readComposerJson],
  [/(?:^|\/)pyproject\.toml$/, readPyproject],
  [/(?:^|\/)Cargo\.toml$/, readCargoToml],
  [/(?:^|\/)go\.mod$/, readGoMod],
  [/requirements(?:[\w.-]*|\/[\w.-]+)\.(?:txt|in)$/, readRequirements],
  [
    /(?:^|\/)Gemfile$|\.gemspec$/,
    (text) => ({ dependencies: groupsIn(text, /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)/gm) }),
  ],
];

const ANY_MANIFEST = new RegExp(READERS.map(([{ source }]) => source).join('|'));

export function isManifest(path: string): boolean {
  return ANY_MANIFEST.test(path) && !path.includes('node_modules/');
}

/** Null when its syntax is wrong, as it is in the middle of a merge. */
export function readManifest(text: string, path: string): Manifest | null {
  try {
    return READERS.find(([pattern]) => pattern.test(path))?.[1](plainText(text), path) ?? null;
  } catch {
    return null;
  }
}

/** The manifests of today, by path. One that cannot be read or parsed is null. */
export const readManifests = oncePerState(async (view): Promise<ReadonlyMap<string, Manifest | null>> => {
  const { files } = (await view.present()).revision;
  const versions = versionsWhere(files, isManifest);
  const read = await readFacts(view, 'manifests', versions, readManifest);
  return new Map(versions.map(([id, path]) => [path, read.get(id) ?? null]));
});

/** For a reference that only this manifest could settle. */
export function unreadableManifest(path: string): Outcome {
  const [message, hint] = [`${path} cannot be read`, `Correct the syntax of ${path}.`];
  return { status: 'unchecked', obstacle: { code: 'repo_unavailable', message, hint } };
}
