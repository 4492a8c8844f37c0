import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_APPS = ['Google Chrome', 'Chromium'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

export const NO_BROWSER = 'No Chrome or Chromium was found. Install one, or set CHROME_PATH.';

export function findBrowser() {
  const { CHROME_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return (CHROME_PATH ? [CHROME_PATH] : [...onPath, ...MAC_APPS]).find((path) => existsSync(path));
}

export function launchBrowser() {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(NO_BROWSER);
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--js-flags=--allow-natives-syntax'],
  });
}
