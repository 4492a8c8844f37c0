import { terminated, unwrapped, withParameterList } from '../canonical';
import type { Piece } from '../dialect';
import { numberText, quoted, unescapeQuotes } from '../literals';
import { type Syntax, types } from '../syntax';
import { jsxAttributeText, jsxElement } from './jsx';

export const operations = types(`binary_expression unary_expression update_expression ternary_expression
  assignment_expression augmented_assignment_expression sequence_expression arrow_function
  await_expression yield_expression new_expression as_expression satisfies_expression type_assertion
  function_type constructor_type conditional_type index_type_query readonly_type infer_type`);

/** The statements whose semicolon is optional. */
const STATEMENTS = types(`expression_statement return_statement throw_statement break_statement
  continue_statement debugger_statement do_statement lexical_declaration variable_declaration
  type_alias_declaration function_signature import_statement import_alias export_statement`);
const PLAIN_KEY = /^(?:[\p{ID_Start}$_][\p{ID_Continue}$]*|(?:0|[1-9]\d*)(?:\.\d*[1-9])?)$/u;

export function respell(node: Syntax): readonly Piece[] | undefined {
  if (!node.named) return undefined;
  if (STATEMENTS.has(node.type)) return [...node.without(';'), node.child('declaration') ? '' : ';'];
  switch (node.type) {
    case 'class_body':
    case 'interface_body':
    case 'object_type':
      return terminated(node);
    case 'empty_statement':
      return node.parent?.is('statement_block', 'switch_case', 'switch_default') ? [] : [';'];
    case 'string':
      return [stringText(node)];
    case 'template_string':
    case 'template_literal_type':
      return template(node);
    case 'number':
      return [
        numberText(node.text)
          .replace(/\.0(?=e|$)/, '')
          .replace(/(?<=^[\d.]+)e-?0$/, ''),
      ];
    case 'regex':
      return [
        `/${node.child('pattern')?.text ?? ''}/${[...(node.child('flags')?.text ?? '')].sort().join('')}`,
      ];
    case 'object':
      // `() => ({})` gives an object, `() => {}` nothing.
      return node.parts.length === 0 ? ['{}'] : undefined;
    case 'arrow_function':
      return withParameterList(node, node.child('parameter'));
    case 'new_expression':
      return node.child('arguments') ? undefined : [...node.children, '(', ')'];
    case 'parenthesized_expression':
      return endsOptionalChain(node) ? ['(', unwrapped(node), ')'] : undefined;
    case 'parenthesized_type':
      return node.parts;
    case 'union_type':
    case 'intersection_type':
      return typeList(node);
    case 'jsx_element':
      return jsxElement(node);
    default:
      return undefined;
  }
}

function stringText(node: Syntax): string {
  const content = node.text.slice(1, -1);
  if (node.parent?.is('jsx_attribute')) return jsxAttributeText(content);
  const isKey = node.role === 'key' || node.role === 'name' || node.role === 'property';
  return isKey && PLAIN_KEY.test(content) ? content : quoted(unescapeQuotes(content));
}

function template(node: Syntax): Piece[] {
  const pieces: Piece[] = [];
  let from = node.start;
  for (const hole of node.children.filter((child) => child.is('template_substitution', 'template_type'))) {
    pieces.push(`${node.source.slice(from, hole.start)}\${`, ...hole.parts);
    from = hole.end - 1;
  }
  return [...pieces, node.source.slice(from, node.end)];
}

/** `(a?.b).c` throws where `a?.b.c` does not. */
function endsOptionalChain(node: Syntax): boolean {
  if ((node.role !== 'object' && node.role !== 'function') || node.next?.text === '?.') return false;
  let link: Syntax | undefined = unwrapped(node);
  while (link && !link.has('optional_chain') && !link.has('?.'))
    link = link.child('object') ?? link.child('function');
  return link !== undefined;
}

/** Spells `| A | B` and `A | (B)` both as `A | B`, in one pair of brackets however the list is nested. */
function typeList(node: Syntax): Piece[] {
  const members: Syntax[] = [];
  const pending = [node];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (part.is(node.type, 'parenthesized_type')) pending.push(...part.parts.reverse());
    else members.push(part);
  }
  if (members.length === 1) return members;
  const operator = node.is('union_type') ? '|' : '&';
  return ['«', ...members.flatMap((member) => [operator, member]).slice(1), '»'];
}
