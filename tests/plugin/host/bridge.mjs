import { fork } from 'node:child_process';
import { once } from 'node:events';

/**
 * Starts the other end of a page's calls to Node. It has a process of its own, since in this one each call would
 * wait for Playwright, and each start of git would have to copy all its memory.
 */
export async function startBridge(vault, files) {
  const bridge = fork(new URL('bridge-process.mjs', import.meta.url), {
    execArgv: [],
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
  });
  bridge.send({ vault, files });
  const [{ url }] = await once(bridge, 'message');
  const started = [];
  let running = 0;
  bridge.on('message', ({ type, args }) => {
    running += type === 'started' ? 1 : -1;
    if (type === 'started') started.push(args);
  });
  return {
    url,
    processCount: () => running,
    /** The arguments of each process that was started since the last call. */
    takeProcesses: () => started.splice(0),
    async close() {
      bridge.disconnect();
      await once(bridge, 'exit');
    },
  };
}
