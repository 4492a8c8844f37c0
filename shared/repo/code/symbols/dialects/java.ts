import { withParameterList } from '../canonical';
import { type Declaration, declareNames, type Dialect, type Piece, type Scope } from '../dialect';
import { type Syntax, types } from '../syntax';

const DECLARATIONS = types(`class_declaration interface_declaration enum_declaration record_declaration
  annotation_type_declaration annotation_type_element_declaration method_declaration
  constructor_declaration compact_constructor_declaration enum_constant`);
const BODIES = types('block constructor_body class_body interface_body');
const TEXT_BLOCK = '"""';

export const dialect: Dialect = {
  declare,
  hides: (node) => node.is('block', 'constructor_body'),
  respell,
  operations: types(`binary_expression unary_expression update_expression ternary_expression
    assignment_expression cast_expression instanceof_expression lambda_expression array_creation_expression`),
};

function declare(node: Syntax, scope: Scope): Declaration | undefined {
  const { parent } = node;
  const isComponent = node.is('formal_parameter') && parent?.parent?.is('record_declaration');
  if (DECLARATIONS.has(node.type) || isComponent) return declareNames(node, scope, [node]);
  if (!node.is('variable_declarator') || !parent?.is('field_declaration', 'constant_declaration'))
    return undefined;
  return declareNames(node, scope, [...parent.without('variable_declarator', ',', ';'), node]);
}

function respell(node: Syntax): readonly Piece[] | undefined {
  if (BODIES.has(node.type)) return node.without(';');
  if (/_(integer|floating_point)_literal$/.test(node.type)) return [node.text.toLowerCase()];
  switch (node.type) {
    case 'string_literal':
      return [node.text.startsWith(TEXT_BLOCK) ? textBlock(node.text) : node.text];
    case 'lambda_expression':
      return withParameterList(node, node.child('parameters'));
    case 'modifiers':
      return [...node.parts, ...node.children.flatMap((child) => (child.named ? [] : [child.text])).sort()];
    case 'enum_body':
      return node.without(',');
    case 'enum_body_declarations':
      return node.parts.length > 0 ? [';', ...node.parts] : [];
    default:
      return undefined;
  }
}

/** The compiler strips the indentation that the lines share, and the spaces that end them. */
function textBlock(text: string): string {
  const lines = text.split('\n').slice(1);
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return [TEXT_BLOCK, ...lines.map((line) => line.slice(indent).trimEnd())].join('\n');
}
