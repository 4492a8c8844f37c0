import { lineBefore } from '../../base/text';
import { isTreeDiagram } from '../path/trees';
import type { Passage } from '../../document/markdown/passage';
import type { Rule, Token } from '../rule';
import { checkCommands } from './resolve';
import { findCommandTokens } from './tokens';

const SHOWS_SETTINGS = /^(?:ya?ml|jsonc?|toml|[jt]sx?|javascript|typescript)$/;

function find({ place, text, language }: Passage): Token[] {
  if (place !== 'span' && (place !== 'fence' || isTreeDiagram(text))) return [];
  // A command in a sample of settings, such as a workflow for CI, may be one that the reader's project is to have.
  // One that is commented out may be yet to come.
  const isCommentedOut = ({ start }: Token): boolean =>
    place === 'fence' && lineBefore(text, start).trim() === '#';
  return findCommandTokens(text).map((token) =>
    SHOWS_SETTINGS.test(language) || isCommentedOut(token) ? { ...token, isPlanned: true as const } : token,
  );
}

/** A command holds when a manifest that it could mean has that script or target. */
export const commandRule: Rule = {
  find,
  resolve: (citations, { view }, outcomes) => view && checkCommands(citations, view, outcomes),
};
