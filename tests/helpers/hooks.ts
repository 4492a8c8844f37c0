import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BIN } from './cli';
import { scratch } from './repo';

/** Runs git as a person would, and gives all that it and its hooks said. */
export function git(repo, ...args) {
  const who = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const { status, stdout, stderr } = spawnSync('git', [...who, ...args], {
    cwd: repo.path,
    encoding: 'utf8',
  });
  return { code: status, said: stdout + stderr };
}

export function writeScripts(folder, scripts) {
  folder.write(scripts);
  for (const path of Object.keys(scripts)) chmodSync(folder.at(path), 0o755);
}

/** An environment with an empty home, and the built CLI on the PATH. */
export function installedEnv() {
  const bin = scratch();
  symlinkSync(BIN, join(bin, 'obsx'));
  return { PATH: bin + delimiter + process.env.PATH, HOME: scratch(), XDG_CONFIG_HOME: '' };
}

/** Every file, link and folder, with its mode and content. */
export function snapshot(folder) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => {
      const path = join(folder, name);
      const stat = lstatSync(path);
      const content = stat.isSymbolicLink()
        ? readlinkSync(path)
        : stat.isFile() && readFileSync(path, 'latin1');
      return [name, [stat.mode, content]];
    }),
  );
}
