import { unwrapped } from '../canonical';
import { type Declaration, ownerOf, type Piece, qualify, type Scope } from '../dialect';
import { descendants, type Syntax, types } from '../syntax';

const STATEMENTS = types(`function_declaration generator_function_declaration function_signature
  class_declaration abstract_class_declaration interface_declaration type_alias_declaration
  enum_declaration internal_module module`);
const MEMBERS = types(`method_definition method_signature abstract_method_signature
  public_field_definition field_definition property_signature`);
const FUNCTIONS = types('arrow_function function_expression generator_function class');
const HIDING = types(`arrow_function formal_parameters array for_statement for_in_statement
  switch_body jsx_expression`);
const EXPORTED = /^(?:module\.)?exports\.(?=.)/;

export function hides(node: Syntax): boolean {
  if (!node.is('statement_block')) return HIDING.has(node.type);
  return !node.parent?.is('internal_module', 'module', 'ambient_declaration');
}

export function declare(node: Syntax, scope: Scope): Declaration | undefined {
  if (STATEMENTS.has(node.type)) return named(node.child('name'), scope, [...modifiers(node), node]);
  if (MEMBERS.has(node.type)) return member(node, scope);
  if (node.parent?.is('enum_body')) return named(node.child('name') ?? node, scope, [node]);
  switch (node.type) {
    case 'variable_declarator':
      return variable(node, scope);
    case 'pair':
    case 'shorthand_property_identifier':
      return property(node, scope);
    case 'assignment_expression':
      return assignment(node, scope);
    case 'required_parameter':
    case 'optional_parameter':
      return parameterProperty(node, scope);
    case 'export_statement':
      return node.child('value') && { names: [qualify(scope.name, 'default')], pieces: [node] };
    default:
      return undefined;
  }
}

function named(name: Syntax | undefined, scope: Scope, pieces: Piece[]): Declaration | undefined {
  if (!name) return undefined;
  const text = name.is('string') ? name.text.slice(1, -1) : name.text;
  // The first overload that fits a call is the one that TypeScript takes.
  return { names: [qualify(scope.name, text)], pieces, ordered: name.parent?.type.endsWith('_signature') };
}

/** The `export`, `declare` and decorators that the grammar puts outside a declaration. */
function modifiers(node: Syntax): Syntax[] {
  const { parent } = node;
  if (!parent?.is('export_statement', 'ambient_declaration')) return [];
  return [...modifiers(parent), ...parent.children.slice(0, node.index)];
}

function holdsFunction(value: Syntax | undefined): boolean {
  const inner = value && unwrapped(value);
  // A wrapper such as `useCallback(() => ...)` gives a function. A method such as `items.map(() => ...)` does not.
  const wrapped = inner?.child('function')?.is('identifier') ? inner.child('arguments')?.parts[0] : inner;
  return FUNCTIONS.has(wrapped?.type ?? '');
}

function member(node: Syntax, scope: Scope): Declaration | undefined {
  if (scope.local && node.parent?.is('object_type')) return undefined;
  return named(node.child('name') ?? node.child('property'), scope, [...node.leading('decorator'), node]);
}

function variable(node: Syntax, scope: Scope): Declaration | undefined {
  const statement = node.parent;
  const target = node.child('name');
  if (!statement || !target || (scope.local && !holdsFunction(node.child('value')))) return undefined;
  const names = descendants(target, (part) => part.role !== 'right' && part.role !== 'key')
    .filter((part) => part.is('identifier', 'shorthand_property_identifier_pattern') && part.role !== 'right')
    .map(({ text }) => qualify(scope.name, text));
  return { names, pieces: [...modifiers(statement), ...statement.children.slice(0, 1), node] };
}

function property(node: Syntax, scope: Scope): Declaration | undefined {
  const value = node.child('value');
  if (!holdsFunction(value) && (scope.local || !scope.name)) return undefined;
  return named(node.child('key') ?? node, scope, [node]);
}

function assignment(node: Syntax, scope: Scope): Declaration | undefined {
  const left = node.child('left');
  if (!left?.is('member_expression')) return undefined;
  const target = left.text.replace(/\s/g, '');
  const pieces = [node];
  if (target.startsWith('this.')) {
    const isField = scope.name.endsWith('.constructor') && left.child('object')?.is('this');
    return isField ? { names: [ownerOf(scope) + target.slice('this'.length)], pieces } : undefined;
  }
  const value = node.child('right');
  const isExport = EXPORTED.test(target) || target === 'module.exports';
  if (!isExport && !holdsFunction(value)) return undefined;
  const name = qualify(scope.name, target.replace(EXPORTED, '').replace('.prototype.', '.'));
  const ownName = target === 'module.exports' ? value?.child('name')?.text : undefined;
  const names = ownName ? [ownName, name] : [name];
  return { names, pieces, secondary: scope.local || value?.is('identifier') };
}

function parameterProperty(node: Syntax, scope: Scope): Declaration | undefined {
  if (!node.has('accessibility_modifier') && !node.has('readonly')) return undefined;
  return named(node.child('pattern'), { ...scope, name: ownerOf(scope) }, [node]);
}
