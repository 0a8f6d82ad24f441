import { relative } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import { isLayer, type Layer } from '../../config/config-file';
import { SECTIONS, type Declaration, type Section } from '../../config/declarations';
import { helperName } from '../../config/git-helpers';
import type { FolderFiles } from '../../config/layers';
import { quoted } from '../../permissions/rules';
import { fieldText, MASK, shownText } from './shown-text';

/** Far more than years of saved rules come to. Nothing is ever cut, so a longer list cannot be trusted at all. */
const MAX_ENTRIES = 6000;
const MAX_CHARACTERS = 500_000;

/** What runs comes first, so that no number of rules can bury it. */
const KINDS = [...SECTIONS, 'plugins', 'git', 'settings', 'allow', 'ask', 'deny'] as const;
type Kind = (typeof KINDS)[number];

interface TrustEntry {
  /** Its event or its name, where it has one. */
  name: string;
  /** The command, address, rule or value, and then every other field. */
  lines: string[];
  /** Its file, from the folder. */
  source: string;
}

export interface TrustGroup {
  kind: Kind;
  entries: TrustEntry[];
}

/** Every text in it is safe to show as it is. */
export interface TrustList {
  /** What trust lets run or apply. */
  grants: TrustGroup[];
  /** The ask and deny rules, which apply without it. */
  limits: TrustGroup[];
  /** What else the user should know. */
  notes: Phrase[];
  /** Set, with no groups, if there is too much to show. */
  isTooLong: boolean;
}

type Found = TrustEntry & { kind: Kind };

/** It walks the data that the fingerprint covers and knows few fields by name, so that none can be left out. */
export function trustListOf(files: FolderFiles, folder: string, keys: string[]): TrustList {
  const { declarations, plugins, gitHelpers, settings, hasWorkflows } = files;

  const found: Found[] = [
    ...[...declarations, ...plugins.flatMap((plugin) => plugin.declarations)].flatMap((each) =>
      programsIn(each, relative(folder, each.path)),
    ),
    ...plugins.map(({ name, main, path }): Found => ({
      kind: 'plugins',
      name,
      lines: main ? [relative(folder, main)] : [],
      source: relative(folder, path),
    })),
    ...gitHelpers.map(({ id, text }): Found => ({
      kind: 'git',
      name: helperName(id),
      lines: [text],
      source: '.git',
    })),
    ...Object.entries(settings).flatMap(([source, { rest, tightening }]) =>
      [rest, tightening].flatMap((layer) => settingsIn(layer, source)),
    ),
  ];

  const size = found.reduce((sum, { name, lines }) => sum + name.length + lines.join(' ').length, 0);
  if (found.length > MAX_ENTRIES || size > MAX_CHARACTERS)
    return { grants: [], limits: [], notes: [phrase('trust.tooLong')], isTooLong: true };

  const show = (text: string): string => shownText(text, keys);
  const groups = KINDS.map((kind) => ({
    kind,
    entries: found
      .filter((each) => each.kind === kind)
      .map(({ name, lines, source }) => ({ name: show(name), lines: lines.map(show), source: show(source) })),
  })).filter(({ entries }) => entries.length > 0);

  const isLimit = ({ kind }: TrustGroup): boolean => kind === 'ask' || kind === 'deny';
  return {
    grants: groups.filter((group) => !isLimit(group)),
    limits: groups.filter(isLimit),
    notes: [
      ...(JSON.stringify(groups).includes(MASK) ? [phrase('trust.masked', { mask: MASK })] : []),
      ...(hasWorkflows ? [phrase('trust.workflows')] : []),
      phrase('trust.also'),
      phrase('trust.instructions'),
    ],
    isTooLong: false,
  };
}

function programsIn(declaration: Declaration, source: string): Found[] {
  return SECTIONS.flatMap((kind: Section) => {
    const section = declaration[kind];
    if (section === undefined) return [];

    const named = isLayer(section) ? Object.entries(section) : [['', section] as const];
    return named.flatMap(([name, value]) =>
      (kind === 'hooks' ? hooksIn(value) : [linesOf(value)]).map((lines) => ({ kind, name, lines, source })),
    );
  });
}

/** The lines of each hook of an event. A group's fields, such as its matcher, follow each of its hooks. */
function hooksIn(groups: unknown): string[][] {
  return [groups ?? []].flat().flatMap((group: unknown) => {
    if (!isLayer(group) || group.hooks === undefined || group.hooks === null) return [linesOf(group)];

    const { hooks, ...shared } = group;
    return [hooks].flat().map((hook: unknown) => [...linesOf(hook), ...fieldsOf(shared)]);
  });
}

/** A program's command line or a server's address, and then whatever else is said of it. */
function linesOf(definition: unknown): string[] {
  if (!isLayer(definition)) return [textOf(definition)];

  const { command, args = [], url, type, ...others } = definition;
  if (typeof command === 'string' && Array.isArray(args)) {
    const line = [command, ...args.map((each) => quoted(textOf(each)))].join(' ');
    return [
      line,
      ...fieldsOf({ type: type === 'command' || type === 'stdio' ? undefined : type, url, ...others }),
    ];
  }
  return typeof url === 'string'
    ? [url, ...fieldsOf({ ...definition, url: undefined })]
    : fieldsOf(definition);
}

function settingsIn({ permissions, ...others }: Layer, source: string): Found[] {
  const { allow, ask, deny, ...loosening } = isLayer(permissions) ? permissions : ({} as Layer);
  const plain = Object.entries(others).filter(([key]) => !SECTIONS.some((section) => section === key));
  const entries = (kind: Kind, lines: string[]): Found[] =>
    lines.map((line) => ({ kind, name: '', lines: [line], source }));
  const rules = (list: unknown): string[] => [list ?? []].flat().map(textOf);

  return [
    ...entries('settings', fieldsOf({ permissions: loosening, ...Object.fromEntries(plain) })),
    ...entries('allow', rules(allow)),
    ...entries('ask', rules(ask)),
    ...entries('deny', rules(deny)),
  ];
}

/** Each value under a map, as `a.b: value`. */
function fieldsOf(value: unknown, name = ''): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, name));
  if (!isLayer(value)) return [fieldText(name, textOf(value))];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, name ? `${name}.${key}` : key));
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
