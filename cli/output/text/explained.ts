import { oneLine, plural } from '../../../shared/base/text';
import type { CheckData } from '../../../shared/engine/run-check';
import type { Explained } from '../../../shared/references/diagnostic';
import { SIGNALS } from '../../../shared/signals/table';
import type { SignalId } from '../../../shared/signals/table';
import { paragraphs } from './style';
import type { View } from './style';

export function signalText(id: SignalId): string {
  return `${id}: ${SIGNALS[id].meaning}.`;
}

function referenceLines(
  { path, line, column, kind, text, result, signals, message }: Explained,
  { style }: View,
): string[] {
  const colours = {
    holds: style.green,
    certain: style.red,
    likely: style.yellow,
    unchecked: style.yellow,
    hidden: style.dim,
  };
  return [
    `${style.cyan(`${oneLine(path, 1000)}:${line}:${column}`)}: ${colours[result](result)}: ${kind} ${oneLine(text)}`,
    ...(message === undefined ? [] : [`    ${oneLine(message, 400)}`]),
    ...signals.map((id) => style.dim(`    ${signalText(id)}`)),
  ];
}

/** The text of `check --explain`. */
export function explainedText({ explained = [], skipped, unchecked }: CheckData, view: View): string {
  const leftOut = skipped.flatMap(({ path, reason, signals }) =>
    signals || reason.includes(':')
      ? [
          `${oneLine(path, 1000)} is left out (${reason}).`,
          ...(signals ?? []).map((id) => `    ${signalText(id)}`),
        ]
      : [],
  );
  return paragraphs(
    leftOut,
    explained.flatMap((one) => referenceLines(one, view)),
    unchecked.map(({ path, reason }) => oneLine(`${path} was not fully checked: ${reason}`, 1000)),
    [
      `${plural(explained.length, 'reference')}. One doubt makes a reference likely, and two doubts or one proof hide it.`,
      ...(leftOut.length > 0 ? ['To check a file that is left out, name it: obsx check FILE'] : []),
    ],
  );
}
