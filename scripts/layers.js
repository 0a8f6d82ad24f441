import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, sep } from 'node:path';
import { importsOf } from './imports.js';

/** In `core/`, each of these imports only from those before it. `mirror` stands apart. */
const CORE_ORDER = [
  'markdown',
  'errors',
  'files',
  'config',
  'workspace',
  'documents',
  'sandbox',
  'model',
  'session',
  'permissions',
  'tools',
  'agent',
  'features',
  'view-models',
  'engine',
];
/** It imports the files that declare features directly, since an index would load more at start-up. */
const FEATURE_LIST = 'core/engine/features';
const MIRROR_USERS = ['session', 'agent', 'features', 'view-models', 'engine'];

/** Packages that belong to a window or a terminal. */
const HOST_PACKAGES =
  /^(electron(-[\w-]+)?|react(-dom)?|[\w-]+-react(-lite)?|radix-ui|commander|ink|chalk|picocolors|(node:)?(readline|tty))(\/|$)/;

const RENDERER_MAY_LOAD = [
  'core/mirror/client',
  'core/mirror/protocol',
  'core/mirror/patches',
  'core/documents/tables/parse-table',
  'core/documents/excel/formula',
];
const RENDERER_TYPES = 'core/view-models/types';

/**
 * For each top-level folder, why an import is forbidden there, or nothing. An import names a `file`
 * of ours, as a path from the root with no extension, or else a `library`.
 */
const RULES = {
  core(from, { file, library }) {
    const layer = from.split('/')[1];
    if (library && layer === 'mirror' && isBuiltin(library)) return 'the mirror runs in a browser too';
    if (library && layer === 'markdown' && isBuiltin(library)) return 'Markdown is read in a browser too';
    if (library) return HOST_PACKAGES.test(library) && 'core holds no window or terminal code';

    const [top, target] = file.split('/');
    if (top !== 'core') return 'core imports only itself and resources';
    if (from === RENDERER_TYPES) return undefined;
    if (target === layer && layer !== 'features') return undefined;
    if (target === 'features' && CORE_ORDER.indexOf(layer) >= CORE_ORDER.indexOf(target)) {
      const isExempt = from === FEATURE_LIST || featureOf(from) === featureOf(file);
      return !isExempt && file.split('/').length > 3 && 'a feature is imported through its index';
    }
    if (layer === 'mirror') return 'the mirror imports no other part of core';
    if (target === 'mirror')
      return !MIRROR_USERS.includes(layer) && 'layers that serve no window do not use the mirror';
    return (
      CORE_ORDER.indexOf(target) > CORE_ORDER.indexOf(layer) && `${target} is a higher layer than ${layer}`
    );
  },

  'src-main': (_, { file }) =>
    /^(src-renderer|src-preload|test)\//.test(file ?? '') && 'a host runs no page or test code',

  'src-preload': (_, { file, library }) =>
    library !== 'electron' && !file?.startsWith('src-preload/') && 'the preload imports only electron',

  'src-renderer'(_, { file, library, isTypeOnly }) {
    if (library)
      return (isBuiltin(library) || /^electron(\/|$)/.test(library)) && 'the page runs in a browser too';
    if (file === RENDERER_TYPES) return !isTypeOnly && 'view models reach the page only by "import type"';
    return (
      !/^(src-renderer|core\/markdown|node_modules\/@silurus)\//.test(file) &&
      !RENDERER_MAY_LOAD.includes(file) &&
      'the page reaches the engine only through the mirror'
    );
  },

  resources: () => 'resources import nothing outside themselves',
};

/** One line for each import that breaks the layer rule, in the project at `root`. */
export function layerViolations(root) {
  const sources = Object.keys(RULES)
    .flatMap((top) => sourceFiles(root, top))
    .map((path) => ({ path, imports: resolvedImports(path, readFileSync(join(root, path), 'utf8')) }));
  return [...sources.flatMap(violationsIn), ...featureCycles(sources)];
}

function resolvedImports(path, text) {
  return importsOf(path, text).map((each) =>
    each.specifier.startsWith('.')
      ? { ...each, file: withoutExtension(posix.join(posix.dirname(path), each.specifier)) }
      : { ...each, library: each.specifier },
  );
}

function featureOf(path) {
  return /^core\/features\/([^/]+)/.exec(path ?? '')?.[1];
}

/** One line for each cycle among the features. An import of types counts too. */
function featureCycles(sources) {
  const uses = new Map();
  for (const { path, imports } of sources) {
    const feature = featureOf(path);
    const used = imports.map(({ file }) => featureOf(file)).filter((each) => each && each !== feature);
    if (feature) uses.set(feature, new Set([...(uses.get(feature) ?? []), ...used]));
  }

  const visited = new Set();
  const visit = (feature, trail) => {
    if (trail.includes(feature))
      return [`features form a cycle: ${[...trail.slice(trail.indexOf(feature)), feature].join(' > ')}`];
    if (visited.has(feature)) return [];

    visited.add(feature);
    return [...(uses.get(feature) ?? [])].flatMap((next) => visit(next, [...trail, feature]));
  };
  return [...uses.keys()].flatMap((feature) => visit(feature, []));
}

function sourceFiles(root, top) {
  const names = existsSync(join(root, top)) ? readdirSync(join(root, top), { recursive: true }) : [];
  return names
    .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
    .map((name) => `${top}/${name.replaceAll(sep, '/')}`);
}

function violationsIn({ path, imports }) {
  const from = withoutExtension(path);
  const [top, layer] = from.split('/');
  if (top === 'core' && layer !== 'mirror' && !CORE_ORDER.includes(layer))
    return [`${path}: ${layer} has no place in the order of layers in scripts/layers.js`];

  return imports.flatMap(({ specifier, file, library, isTypeOnly, line }) => {
    if (file?.startsWith('resources/')) return [];

    const reason = RULES[top](from, { file, library, isTypeOnly });
    return reason ? [`${path}:${line}: may not import ${specifier}: ${reason}`] : [];
  });
}

function withoutExtension(path) {
  return path.replace(/\.[cm]?[jt]sx?$/, '');
}
