import { parseSync, Visitor } from 'oxc-parser';

/**
 * Every module that a source file names, in whatever way. `import { type A }` is not type-only: it
 * leaves an import behind that loads the module.
 */
export function importsOf(path, text) {
  const found = [];
  const add = (source, isTypeOnly) => {
    const specifier = source?.value ?? source?.quasis?.[0].value.cooked;
    if (typeof specifier !== 'string') return;
    found.push({ specifier, isTypeOnly, line: text.slice(0, source.start).split('\n').length });
  };

  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === 'type'),
    ExportNamedDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ImportExpression: (node) => add(node.source, false),
    TSImportType: (node) => add(node.source, true),
    CallExpression: (node) => node.callee.name === 'require' && add(node.arguments[0], false),
  }).visit(parseSync(path, text).program);

  return found;
}
