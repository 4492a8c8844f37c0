import { isSingleton, unwrapped } from '../canonical';
import {
  type Declaration,
  declareNames,
  type Dialect,
  ownerOf,
  type Piece,
  qualify,
  type Scope,
} from '../dialect';
import { numberText } from '../literals';
import { descendants, type Syntax, types } from '../syntax';
import { isDocstring, stringPieces } from './python-strings';

const TARGET_LISTS = types('pattern_list tuple_pattern list_pattern list_splat_pattern');

export const dialect: Dialect = {
  declare(node, scope) {
    const declared = declare(node, scope);
    // The last definition of a name is the one that holds.
    return declared && { ...declared, ordered: true };
  },
  hides: (node) => node.is('function_definition'),
  respell,
  operations: types(`binary_operator boolean_operator comparison_operator unary_operator not_operator
    conditional_expression named_expression lambda await yield union_type`),
};

function declare(node: Syntax, scope: Scope): Declaration | undefined {
  if (node.is('function_definition', 'class_definition')) {
    return declareNames(node, scope, [...node.leading('decorator'), node]);
  }
  if (!node.is('assignment', 'augmented_assignment', 'type_alias_statement')) return undefined;
  const target = node.child('left');
  return target && { names: assignedNames(target, scope), pieces: [node] };
}

function assignedNames(target: Syntax, scope: Scope): string[] {
  if (target.is('type')) return [qualify(scope.name, target.text.replace(/\s*\[.*/s, ''))];
  const targets = descendants(target, (node) => TARGET_LISTS.has(node.type));
  if (!scope.local)
    return targets.filter((node) => node.is('identifier')).map(({ text }) => qualify(scope.name, text));
  if (!scope.name.endsWith('.__init__')) return [];
  return targets
    .filter((node) => node.child('object')?.text === 'self')
    .map((node) => qualify(ownerOf(scope), node.child('attribute')?.text ?? ''));
}

function respell(node: Syntax): readonly Piece[] | undefined {
  switch (node.type) {
    case 'block':
      return ['{', ...node.parts.flatMap((part) => (isDocstring(part) ? [] : [part, ';'])), '}'];
    case 'string':
    case 'concatenated_string':
      return stringPieces(node);
    case 'integer':
    case 'float':
      return [numberText(node.text)];
    case 'tuple':
    case 'tuple_pattern':
    case 'expression_list':
    case 'pattern_list':
    case 'expression_statement':
      return tuple(node);
    case ',':
      return isTupleIndex(node) ? [','] : undefined;
    case 'argument_list':
      return node.role === 'superclasses' && node.parts.length === 0 ? [] : undefined;
    case 'import_from_statement':
      return node.without('(', ')');
    case 'with_clause':
      return withItems(node);
    default:
      return undefined;
  }
}

/** Spells a tuple with parentheses, whether or not the code has them. `(a)`, which has no comma, is not a tuple. */
function tuple(node: Syntax): Piece[] {
  const items = node.without('(', ')');
  if (items.length === 1) return items;
  return isSingleton(items) ? ['(', ...node.parts, ',', ')'] : ['(', ...items, ')'];
}

/** Whether this is the comma of `a[1,]`, which makes the index a tuple and so must be kept. */
function isTupleIndex(comma: Syntax): boolean {
  return (
    comma.parent?.is('subscript') === true &&
    comma.next?.is(']') === true &&
    isSingleton(comma.parent.without(']'))
  );
}

/** `with (a, b):` has two items, though it can be read as one tuple. */
function withItems(clause: Syntax): Piece[] {
  const [only, ...others] = clause.parts;
  const value = others.length === 0 ? only?.child('value') : undefined;
  return (value && unwrapped(value).is('tuple') ? unwrapped(value) : clause).without('(', ')');
}
