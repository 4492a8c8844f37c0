import { Option } from 'commander';
import type { Command } from 'commander';
import * as z from 'zod/mini';
import { GuardError } from '../../shared/base/errors';
import { flagOf } from '../../shared/commands/operation';
import type { Operation } from '../../shared/commands/operation';

interface Field {
  readonly key: string;
  readonly kind: string;
  readonly description: string;
}

/** Switches that are stored in a note, and so can be turned off again. */
const NEGATABLE = new Set(['ready_for_agent', 'needs_decision']);

function fieldsOf({ input }: Operation): Field[] {
  return Object.entries(input.shape).map(([key, schema]) => {
    const { def } = (schema instanceof z.ZodMiniOptional ? schema.def.innerType : schema)._zod;
    // A key that takes one text or several is a list on the command line.
    return {
      key,
      kind: def.type === 'union' ? 'array' : def.type,
      description: z.globalRegistry.get(schema)?.description ?? '',
    };
  });
}

function optionOf({ key, kind, description }: Field, isArgument: boolean): Option {
  if (kind === 'boolean') return new Option(flagOf(key), description);
  const flags = `${key === 'ids' ? '--id' : flagOf(key)} <${kind === 'number' ? 'number' : 'text'}>`;
  const option = new Option(flags, kind === 'array' ? `${description} (repeatable)` : description).hideHelp(
    isArgument,
  );
  if (kind === 'number') return option.argParser((typed) => (typed.trim() === '' ? NaN : Number(typed)));
  return kind === 'array' ? option.argParser((typed, earlier: string[] = []) => [...earlier, typed]) : option;
}

/** Gives a command the flags and the argument of an operation, and returns how to read its input back. */
export function addFlags(command: Command, operation: Operation): () => Record<string, unknown> {
  const { argument } = operation;
  const options = fieldsOf(operation).map((field) => {
    const isArgument = field.key === argument?.key;
    if (isArgument)
      command.argument(`[${argument.label}${field.kind === 'array' ? '...' : ''}]`, field.description);
    const option = optionOf(field, isArgument);
    command.addOption(option);
    if (NEGATABLE.has(field.key)) command.option(flagOf(`no_${field.key}`), `Undo ${flagOf(field.key)}`);
    return { ...field, isArgument, name: option.attributeName() };
  });

  const valueOf = ({ kind, isArgument, name }: (typeof options)[number]): unknown => {
    const value: unknown = command.getOptionValue(name);
    if (!isArgument || command.args.length === 0) return value;
    if (kind === 'array') return [...command.args, ...((value as string[] | undefined) ?? [])];
    if (value === undefined) return command.args[0];
    throw new GuardError(
      'UsageError',
      `${argument?.label} is given twice`,
      'Give it as the argument or as the flag.',
    );
  };
  return () => Object.fromEntries(options.map((option) => [option.key, valueOf(option)]));
}
