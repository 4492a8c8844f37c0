// Takes the place of js-yaml in gray-matter, which binds these two as it loads. It is always given our own engine.
function unused() {
  throw new Error('gray-matter was called without an engine');
}

module.exports = { safeLoad: unused, safeDump: unused };
