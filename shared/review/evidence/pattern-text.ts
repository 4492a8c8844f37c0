import { exactLine } from '../../base/text';

export const MAX_PATTERN_LENGTH = 1000;

/** A pattern as it was given, whole and with its spaces, so that a reader can run it again. */
export const showPattern = (pattern: string): string => `/${exactLine(pattern, MAX_PATTERN_LENGTH)}/`;
