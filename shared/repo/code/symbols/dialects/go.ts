import { terminated } from '../canonical';
import { type Declaration, declareNames, type Dialect, type Piece, qualify, type Scope } from '../dialect';
import { numberText } from '../literals';
import { descendants, type Syntax, types } from '../syntax';

export const dialect: Dialect = {
  declare,
  hides: (node) => node.is('block'),
  respell,
  operations: types('binary_expression unary_expression'),
};

function declare(node: Syntax, scope: Scope): Declaration | undefined {
  switch (node.type) {
    case 'function_declaration':
    case 'method_elem':
    case 'field_declaration':
      return declareNames(node, scope, [node]);
    case 'method_declaration':
      return declareNames(node, { ...scope, name: receiverType(node) }, [node]);
    case 'type_spec':
    case 'type_alias':
      return declareNames(node, scope, ['type', node]);
    case 'const_spec':
      return scope.local ? undefined : declareNames(node, scope, ['const', node, ...impliedValue(node)]);
    case 'var_spec':
      return scope.local && !holdsFunction(node.child('value'))
        ? undefined
        : declareNames(node, scope, ['var', node]);
    case 'short_var_declaration':
      if (!holdsFunction(node.child('right'))) return undefined;
      return {
        names: node.child('left')?.parts.map(({ text }) => qualify(scope.name, text)) ?? [],
        pieces: [node],
      };
    default:
      return undefined;
  }
}

const holdsFunction = (values: Syntax | undefined): boolean => values?.has('func_literal') === true;

function receiverType(method: Syntax): string {
  return (
    descendants(method.child('receiver') ?? method).find((node) => node.is('type_identifier'))?.text ?? ''
  );
}

/** A constant without a value repeats the last one in its group, and `iota` is its place there. */
function impliedValue(spec: Syntax): Piece[] {
  let model = spec;
  while (!model.child('value') && model.previous) model = model.previous;
  const value = model.children.filter((child) => child.role !== 'name' && !child.is(','));
  const counts = descendants(model).some((node) => node.is('iota'));
  return [...(model === spec ? [] : value), counts ? `#${spec.parent?.parts.indexOf(spec)}` : ''];
}

function respell(node: Syntax): readonly Piece[] | undefined {
  switch (node.type) {
    case 'statement_list':
    case 'field_declaration_list':
    case 'interface_type':
    case 'const_declaration':
    case 'type_declaration':
    case 'var_spec_list':
      return terminated(node);
    case 'interpreted_string_literal':
    case 'raw_string_literal':
      return [node.text];
    case 'int_literal':
    case 'float_literal':
    case 'imaginary_literal':
      return [numberText(node.text)];
    case 'parameter_list':
      return isBareResult(node) ? node.parts : undefined;
    case 'for_clause':
      return node.child('initializer') || node.child('update') ? undefined : node.parts;
    default:
      return undefined;
  }
}

/** Whether this is a single unnamed result, as in `func f() (int)`, whose parentheses gofmt removes. */
function isBareResult(list: Syntax): boolean {
  return list.role === 'result' && list.parts.length <= 1 && !list.parts[0]?.child('name');
}
