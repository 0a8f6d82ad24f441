import type { Phrase } from '../../../resources/translations';
import { isObject } from '../../model/json';
import { NAME, PORT_TYPES, type PortType } from './format';

export interface Port {
  name: string;
  type: PortType;
  /** A loop has ports that face its body: what a round starts with, and what it gives back. */
  isInner?: boolean;
}

/** One entry of a node's form, kept in its `with`. One that is an input can be connected instead. */
export interface Field extends Port {
  isInput: boolean;
  isRequired?: boolean;
  /** With none, its name is shown. */
  label?: Phrase;
  hint?: Phrase;
  /** Where its type does not say how it is edited. `ports` is a map of names to types, and `none` is only connected. */
  control?: 'lines' | 'code' | 'words' | 'ports' | 'none';
  choices?: string[];
  /** The least and the most, for a whole number. */
  range?: [number, number];
  /** What it is when it is left out. */
  fallback?: unknown;
  /** Set if each `{{name}}` that is written in it is filled in. What comes through a connection never is. */
  isTemplate?: boolean;
  /** Set for the input that a `{{name}}` makes. One that `isOfRound` is the loop's own, unless it is connected. */
  isPlaceholder?: boolean;
  isOfRound?: boolean;
}

/** What one node takes and gives, which can depend on its settings. */
export interface Shape {
  fields: Field[];
  outputs: Port[];
}

const OF_JSON_TYPE: Record<string, PortType | undefined> = {
  string: 'text',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  array: 'list',
  object: 'object',
};

/** A port is declared by its type's name, or by a JSON Schema where more must be said. */
export function typeDeclaredBy(declared: unknown): PortType | undefined {
  if (isObject(declared)) return OF_JSON_TYPE[String(declared.type)] ?? 'any';
  return PORT_TYPES.find((type) => type === declared);
}

/** The ports of a map such as `{count: number}`. An entry that is none is left out, and the check names it. */
export function declaredPorts(declared: unknown): Port[] {
  return Object.entries(isObject(declared) ? declared : {}).flatMap(([name, each]) => {
    const type = typeDeclaredBy(each);
    return type && NAME.test(name) ? [{ name, type }] : [];
  });
}

export function typeOf(value: unknown): PortType {
  if (Array.isArray(value)) return 'list';
  return (value !== null && OF_JSON_TYPE[typeof value]) || 'any';
}

export function fits(given: PortType, wanted: PortType): boolean {
  return given === wanted || given === 'any' || wanted === 'any';
}

const WORD = String.raw`[\p{L}_][\p{L}\p{N}_]{0,39}`;

/** `{{name}}` stands for the input of that name, and `{{name.part}}` for a part of it. Doubled braces are literal. */
export const PLACEHOLDER = new RegExp(
  String.raw`\{{4} ?${WORD}(?:\.${WORD})? ?\}{4}|\{\{ ?(${WORD})(?:\.(${WORD}))? ?\}\}`,
  'gu',
);

export function placeholdersIn(...templates: unknown[]): string[] {
  const found = [...JSON.stringify(templates).matchAll(PLACEHOLDER)].map(([, name = '']) => name);
  return [...new Set(found)].filter((name) => NAME.test(name));
}
