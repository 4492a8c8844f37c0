// pre-commit installs this package with `npm install --global --install-links git+file://…`. npm then leaves out
// the build tools, so they are installed here. Without --install-links such an install can only leave a dangling
// link, and it is better that the build fails.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (process.env.npm_config_install_links === 'true' && !existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
  });
}
