import type { RuleKind } from '../base/kinds';
import { once } from '../base/once';
import { anchorRule } from './anchor';
import { commandRule } from './command';
import { dependencyRule } from './dependency';
import { flagRule } from './flag';
import { globRule } from './glob';
import { linkRule } from './link';
import { nameRule } from './name';
import { pathRule } from './path';
import type { Rule } from './rule';
import { valueRule } from './value';

/** They are resolved in this order. The cheap ones go first, so that a run which is cut short has much to say. */
export const RULES: Readonly<Record<RuleKind, Rule>> = {
  link: linkRule,
  anchor: anchorRule,
  glob: globRule,
  path: pathRule,
  command: commandRule,
  dependency: dependencyRule,
  value: valueRule,
  flag: flagRule,
  name: nameRule,
};

export const allRules = once(() => Object.entries(RULES) as readonly (readonly [RuleKind, Rule])[]);
