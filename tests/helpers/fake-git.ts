import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Folder } from './repo';

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/**
 * Puts a git on this process's PATH that records each question, and passes it on to the real one. After
 * `breakOn(question, script)`, it runs that shell script for that one question instead.
 */
export function watchGit() {
  const bin = new Folder().write({ asked: '', question: '', script: '' });
  const lines = [
    '#!/bin/sh',
    `echo "$*" >> '${bin.at('asked')}'`,
    `read -r broken < '${bin.at('question')}'`,
    `[ "$*" = "$broken" ] && . '${bin.at('script')}'`,
    `exec '${REAL_GIT}' "$@"`,
  ];
  chmodSync(bin.write({ git: `${lines.join('\n')}\n` }).at('git'), 0o755);
  vi.stubEnv('PATH', bin.path + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  return {
    breakOn: (question, script) => bin.write({ question: `${question}\n`, script }),
    /** The questions since the last call, each as its arguments. */
    takeQuestions() {
      const asked = bin.read('asked').split('\n').slice(0, -1);
      bin.write({ asked: '' });
      return asked;
    },
  };
}
