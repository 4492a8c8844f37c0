// Times the built plugin in the test host: on a generated vault of 200 or more notes (default: 10,000), or on a copy
// of a real repo, beside the command line.
//   node esbuild.config.mjs && node bench/plugin.mjs [NOTES | REPO]
import { join } from 'node:path';
import { launchBrowser } from '../tests/plugin/host/browser.mjs';
import { timeGenerated } from './plugin/generated.mjs';
import { timeReal } from './plugin/real.mjs';
import { scratch } from './timing.mjs';

const [, , subject = '10000'] = process.argv;
process.env.XDG_CACHE_HOME = join(scratch, 'cache');

const browser = await launchBrowser();
try {
  await (/^\d+$/.test(subject) ? timeGenerated(browser, Number(subject)) : timeReal(browser, subject));
} finally {
  await browser.close();
}
