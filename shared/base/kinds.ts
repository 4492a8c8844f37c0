/** What a reason code means, and what to do about it. */
export interface ReasonText {
  readonly title: string;
  readonly advice: string;
}

export const reason = (title: string, advice: string): ReasonText => ({ title, advice });

const REPAIR = 'Run obsx repair, or edit the line.';
const BROKEN_LINK = reason('A link leads nowhere', REPAIR);

/**
 * The kinds of diagnostic, each with its reason codes. The settings, the reports and the registry of rules in
 * `shared/rules/` are all checked against this table.
 */
export const KINDS = {
  path: {
    cited_path_gone: reason('A cited path is gone', REPAIR),
    ticked_path_missing: reason('A ticked box names a file that is missing', 'Commit it, or untick the box.'),
  },
  link: { broken_link: BROKEN_LINK },
  anchor: { broken_link: BROKEN_LINK },
  name: { cited_name_gone: reason('A cited name is gone', REPAIR) },
  command: { cited_command_gone: reason('A cited command is gone', REPAIR) },
  flag: { cited_flag_gone: reason('A cited flag is gone', 'Edit the line.') },
  dependency: { cited_dependency_gone: reason('A cited dependency is gone', 'Edit the line.') },
  glob: {
    rule_glob_empty: reason("A rule file's glob matches no file", 'Correct it, so that the rule loads.'),
  },
  value: { cited_value_changed: reason('A cited value has changed', 'Edit the sentence.') },
  statement: {
    statement_refuted: reason('A reader found a statement false', 'Mend it, and record it with obsx review.'),
    statement_changed: reason('The evidence for a statement has changed', 'Read it again, with obsx review.'),
  },
} as const;

export type Kind = keyof typeof KINDS;

/** The kinds that a rule finds in a text. A `statement` comes from a review. */
export type RuleKind = Exclude<Kind, 'statement'>;

export type BrokenCode = { [One in Kind]: keyof (typeof KINDS)[One] }[Kind];

export const BROKEN_REASONS = Object.assign({}, ...Object.values(KINDS)) as Readonly<
  Record<BrokenCode, ReasonText>
>;
