/**
 * The kinds of diagnostic, each with the titles of its reason codes. The settings, the reports and the registry of
 * rules in `shared/rules/` are all checked against this table.
 */
export const KINDS = {
  path: {
    cited_path_gone: 'A cited path is gone',
    ticked_path_missing: 'A ticked box names a file that is missing',
  },
  link: { broken_link: 'A link leads nowhere' },
  anchor: { broken_link: 'A link leads nowhere' },
  name: { cited_name_gone: 'A cited name is gone' },
  command: { cited_command_gone: 'A cited command is gone' },
  flag: { cited_flag_gone: 'A cited flag is gone' },
  dependency: { cited_dependency_gone: 'A cited dependency is gone' },
  glob: { rule_glob_empty: "A rule file's glob matches no file" },
  value: { cited_value_changed: 'A cited value has changed' },
  statement: {
    statement_refuted: 'A reader found a statement false',
    statement_changed: 'The evidence for a statement has changed',
  },
} as const;

export type Kind = keyof typeof KINDS;

/** The kinds that a rule finds in a text. A `statement` comes from a review. */
export type RuleKind = Exclude<Kind, 'statement'>;

export type BrokenCode = { [One in Kind]: keyof (typeof KINDS)[One] }[Kind];

export const CODE_TITLES = Object.assign({}, ...Object.values(KINDS)) as Readonly<Record<BrokenCode, string>>;
