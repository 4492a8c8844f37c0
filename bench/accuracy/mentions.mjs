// A deliberately simple reader of documents, which shares no code and no list of cues with the product.

const PAST =
  /change-?log|release|archive|history|migrat|upgrad|completed|\/done\/|report|template|fixture|testdata|vendor|third.party|node_modules|bmad\/|20\d\d-?\d\d-?\d\d/i;
const FINISHED = /^\W*status\W+(?:done|complete|closed|implemented|superseded|scrapped|cancel)/im;

export function isLive(path, text) {
  const isAllTicked = /^\s*- \[x\]/im.test(text) && !/^\s*- \[ \]/m.test(text);
  return /\.md[cx]?$/.test(path) && !PAST.test(path) && !FINISHED.test(text.slice(0, 1500)) && !isAllTicked;
}

/** The paths in a line, and the names in its code spans. `key` is what to look for in the repository. */
export function mentionsIn(line) {
  const text = line.slice(0, 2000).replace(/\w+:\/\/\S+/g, (url) => ' '.repeat(url.length));
  const isInSpan = (index) => text.slice(0, index).split('`').length % 2 === 0;
  return [...text.matchAll(/[\w./-]*[\w/]/g)].flatMap(({ index, 0: typed }) => {
    const key = typed.replace(/^(?:\.{0,2}\/)+|\/$/g, '');
    if (
      /\w\/|\w\.[a-z]{1,5}$/.test(typed) &&
      !/^[\d./]+$/.test(typed) &&
      !text.startsWith('(', index + typed.length)
    )
      return { kind: 'path', text: typed, key, index };
    if (!isInSpan(index)) return [];
    return [...typed.matchAll(/\w+/g)]
      .filter(([word]) => /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/.test(word))
      .map(({ index: at, 0: word }) => ({ kind: 'name', text: word, key: word, index: index + at }));
  });
}

/** The alarm that `check` gave for a mention, if it gave one. */
export function alarmFor(broken, { path, line, key }) {
  const onLine = broken.filter((alarm) => alarm.path === path && alarm.line === line);
  return onLine.find(({ text }) => text.includes(key)) ?? onLine.find(({ target }) => target.endsWith(key));
}
