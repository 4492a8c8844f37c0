import { knownConfigAtOnce } from './config';
import type { Git } from './git';

/** Where a remote's URL points. For `git@example.com:acme/erp.git`: `example.com`, `acme` and `erp`. */
export interface Remote {
  /** In lower case. Null for a remote that is a folder on this machine. */
  readonly host: string | null;
  /** All that stands between the host and the name, such as `group/subgroup`. Null when there is nothing, or no host. */
  readonly owner: string | null;
  readonly name: string;
}

const WITH_SCHEME = /^(?!file:)[\w+.-]+:\/\/(?:[^/]*@)?([^/]+?)(?::\d*)?\/(.*)$/i;
/** `user@host:path`. A single letter before the colon is a Windows drive. */
const LIKE_SCP = /^(?:[^@/\\]*@)?([^:/\\]{2,}):(?!\/\/)(.*)$/;

export function parseRemote(url: string): Remote {
  const [, host, path = url] = WITH_SCHEME.exec(url) ?? LIKE_SCP.exec(url) ?? [];
  const folders = path
    .replace(/\.git[/\\]*$/, '')
    .split(/[/\\]/)
    .filter(Boolean);
  const name = folders.pop() ?? '';
  return { host: host?.toLowerCase() ?? null, owner: (host && folders.join('/')) || null, name };
}

/** The repo's own remotes, without those of its submodules. This may start git, so ask only when the answer matters. */
export function readRemotes(git: Git): Remote[] {
  return knownConfigAtOnce(git).flatMap(([key, url]) =>
    key.startsWith('remote.') && url ? parseRemote(url.trim()) : [],
  );
}
