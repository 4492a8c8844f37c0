import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MarkupKind } from 'vscode-languageserver/node';
import type { Hover, Position } from 'vscode-languageserver/node';
import { codeSpan, fenceFor } from '../../shared/base/text';
import { contains } from '../../shared/document/markdown/span';
import type { ShownBlock, ShownEvidence } from '../../shared/engine/review/show';
import { isCertain, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { SIGNALS } from '../../shared/signals/table';
import { causeOf, commitName, rangeOf, spanOf } from './diagnostics';
import type { OpenDocument } from './open-document';

const VERDICTS = {
  holds: 'A reader found that this holds',
  false: 'A reader found this false',
  no_claim: 'A reader found no claim about the code in this',
  cannot_tell: 'A reader could not tell whether this holds',
};

function causeLines(diagnostic: Diagnostic): string[] {
  const { text, removed_in: commit, successor, guess, signals } = diagnostic;
  const cause = causeOf(diagnostic);
  const when = commit ? `on ${commit.date.slice(0, 10)} by ${codeSpan(cause ?? '')}` : `by ${cause}`;
  const doubts = signals.map((id) => ` ${SIGNALS[id].meaning}.`).join('');
  return [
    cause === null ? `${codeSpan(text)} leads nowhere.` : `${codeSpan(text)} was broken ${when}.`,
    ...(successor === undefined ? [] : [`It is now ${codeSpan(successor)}.`]),
    ...(guess === undefined ? [] : [`It may now be ${codeSpan(guess)}.`]),
    ...(isCertain(diagnostic) ? [] : [`Only a reader can say whether that matters.${doubts}`]),
  ];
}

function evidenceLine({ path, line, description, change }: ShownEvidence, repo: string | null): string {
  const place = repo !== null && line !== null && `<${pathToFileURL(join(repo, path)).href}#L${line}>`;
  if (change !== null) return `- Changed: ${codeSpan(change)}`;
  return place ? `- [${codeSpan(description)}](${place})` : `- ${codeSpan(description)}`;
}

function changeLines({ diff, commit }: NonNullable<ShownBlock['change']>): string[] {
  const fence = fenceFor(diff, 3);
  const by = commit && `${commit.date.slice(0, 10)} by ${codeSpan(commitName(commit.sha, commit.subject))}`;
  return [
    ...(by ? [`That was changed on ${by}.`] : []),
    ...(diff ? [`${fence}diff\n${diff}\n${fence}`] : []),
  ];
}

function verdictLines({ verdict, evidence, repo, change }: ShownBlock): string[] {
  if (!verdict) return [];
  const { word, at, why, isEdited } = verdict;
  return [
    `${VERDICTS[word]}, on ${at.slice(0, 10)}.${isEdited ? ' It has been edited since.' : ''}`,
    ...(why === null ? [] : [codeSpan(why)]),
    ...(evidence.length > 0
      ? [`Evidence:\n${evidence.map((one) => evidenceLine(one, repo)).join('\n')}`]
      : []),
    ...(change ? changeLines(change) : []),
  ];
}

/** The cause of a broken reference or, anywhere else in a reviewed block, its verdict and its evidence. */
export async function hoverAt(open: OpenDocument, position: Position): Promise<Hover | null> {
  const report = (await open.current())?.report;
  if (!report?.checked) return null;
  const { document, file, watched } = open;
  const offset = document.offsetAt(position);
  const reference = report.broken.find((one) => !isStatement(one) && contains(spanOf(document, one), offset));
  const markdown = (lines: string[]): Hover['contents'] => ({
    kind: MarkupKind.Markdown,
    value: lines.join('\n\n'),
  });
  if (reference)
    return {
      contents: markdown(causeLines(reference)),
      range: rangeOf(document, spanOf(document, reference)),
    };
  const blocks = await watched.project.blocks(file, document.getText());
  const block = blocks.find(({ line, endLine }) => line <= position.line + 1 && position.line < endLine);
  return block?.verdict ? { contents: markdown(verdictLines(block)) } : null;
}
