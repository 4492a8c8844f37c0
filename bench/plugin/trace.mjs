/**
 * Runs `work` under Chromium's tracer, and prints the longest task of the page's main thread. The host's
 * synchronous file calls cross two processes, which Electron's do not, so it also gives it without them.
 */
export async function traced(title, page, work) {
  const browser = page.context().browser();
  await browser.startTracing(page, {
    categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing', 'v8'],
  });
  const result = await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = new Set(
    traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid),
  );
  const tasks = traceEvents.filter(
    ({ name, tid, dur }) => name === 'RunTask' && threads.has(tid) && dur > 1000,
  );
  const calls = traceEvents.filter(({ name }) => name === 'file call');
  const waitIn = ({ ts, dur }) =>
    calls
      .filter((call) => call.ts >= ts - 100 && call.ts <= ts + dur + 100)
      .reduce((sum, call) => sum + (call.ph === 'b' ? ts - call.ts : call.ts - ts), 0);
  const collections = traceEvents.filter(
    ({ name, tid }) => /^M(?:in|aj)orGC$/.test(name) && threads.has(tid),
  );
  const collectingIn = ({ ts, dur }) =>
    collections.filter((one) => one.ts >= ts && one.ts <= ts + dur).reduce((sum, one) => sum + one.dur, 0);
  const ms = (time) => (time / 1000).toFixed(0);
  const own = (task) => task.dur - waitIn(task);
  const [longest] = tasks.toSorted((a, b) => own(b) - own(a));
  console.log(
    `  longest UI task in ${title}: ${ms(own(longest))} ms, ${ms(collectingIn(longest))} of them collecting garbage;`,
    `${ms(Math.max(...tasks.map(({ dur }) => dur)))} ms with the host's file calls;`,
    `${ms(Math.max(...tasks.map((task) => Math.min(own(task), task.tdur ?? Infinity))))} ms of CPU time`,
  );
  return result;
}
