import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import { rootOf } from '../extra-folders';
import { hostOf } from '../network';
import { isSecretVariable } from '../../config/secret-variables';
import { hasFlag, mayHaveFlag, readArguments, valuesOf, type Arguments, type Flags } from './arguments';
import { pathsOfWord, touchPath, type PathUse } from './paths';
import { raise, report, type Scope, type Word } from './scope';

type Uses = [PathUse['use'], Word[]][];

interface Changer {
  /** Only the flags that take a value matter here. */
  flags?: Flags;
  uses(read: Arguments, scope: Scope): Uses | Promise<Uses>;
}

/** One is enough to ask. */
const MAX_COLLISIONS = 100;

const every = (use: PathUse['use'], flags?: Flags): Changer => ({
  flags,
  uses: ({ operands }) => [[use, operands]],
});

const afterFirst = (use: PathUse['use']): Changer => ({
  uses: (read) => [[use, read.operands.slice(read.flags.some(({ name }) => /^-[rwx]$/.test(name)) ? 0 : 1)]],
});

/** The last operand is where the others go. */
const transfer = (source: PathUse['use'], hasSlashRule = false): Changer => ({
  flags: '-tSme= --target-directory= --exclude= --mode=',
  async uses(read, scope) {
    const [folder] = valuesOf(read, '-t', '--target-directory');
    const sources = folder ? read.operands : read.operands.slice(0, -1);
    const target = folder ?? read.operands.at(-1);
    if (!target) return [];

    const kinds = await Promise.all(
      pathsOfWord(target, scope).map((place) => stat(place).catch(() => undefined)),
    );
    const within = (word: Word): Word => ({
      ...target,
      text: `${target.text}/${basename(word.text)}`,
      isKnown: target.isKnown && word.isKnown,
    });
    const targets = kinds.some((kind) => kind?.isDirectory()) ? sources.map(within) : [target];

    if (source === 'read') {
      // With `-T`, and for `rsync` after a slash, the content of a folder goes straight into the target.
      for (const word of sources) {
        const isMerged = hasFlag(read, '-T') || (hasSlashRule && word.text.endsWith('/'));
        targets.push(...(await collisions(word, isMerged ? target : within(word), scope)));
      }
    }

    const mirrors = mayHaveFlag(read, '--delete', '--delete-after', '--delete-before');

    // The sandbox's temporary folder ends with the session, and what was moved there goes with it.
    const isThrownAway =
      source === 'move' &&
      pathsOfWord(target, scope).some(
        (place) => /^\/(tmp|dev)(\/|$)/.test(place) && !rootOf(scope.analysis.policy, resolve(place)),
      );
    const isDeleted = isThrownAway || hasFlag(read, '--remove-source-files');
    return [
      [isDeleted ? 'delete' : source, sources],
      [hasFlag(read, '-n', '--no-clobber') ? 'write' : 'replace', targets],
      ['delete', mirrors ? [target] : []],
    ];
  },
});

/** The files that copying one folder onto another would replace. */
async function collisions(from: Word, to: Word, scope: Scope): Promise<Word[]> {
  const entriesOf = (word: Word, route: string): Promise<Dirent[]> =>
    readdir(`${pathsOfWord(word, scope)[0]}/${route}`, { withFileTypes: true }).catch(() => []);
  const routes = [''];
  const found: Word[] = [];

  for (const route of routes) {
    if (found.length >= MAX_COLLISIONS || --scope.analysis.budget <= 0) break;
    const taken = new Set((await entriesOf(to, route)).map(({ name }) => name));

    for (const entry of await entriesOf(from, route)) {
      if (!taken.has(entry.name)) continue;
      if (entry.isDirectory()) routes.push(`${route}${entry.name}/`);
      else found.push({ ...to, text: `${to.text}/${route}${entry.name}` });
    }
  }
  return found.slice(0, MAX_COLLISIONS);
}

/** It rewrites its files only with `-i`. */
const inPlace: Changer = {
  flags: '-ef= -i? --expression= --in-place?',
  uses: (read) => [
    [
      'write',
      mayHaveFlag(read, '-i', '--in-place')
        ? read.operands.slice(hasFlag(read, '-e', '-f', '--expression') ? 0 : 1)
        : [],
    ],
  ],
};

const partitioner: Changer = {
  uses: (read) => [
    ['write', hasFlag(read, '-l', '--list') ? [] : read.operands.filter(({ text }) => text.startsWith('/'))],
  ],
};

/** Programs that change the files which they name. What any other program changes, only the sandbox can limit. */
const CHANGERS: Record<string, Changer> = {
  rm: every('delete'),
  rimraf: every('delete'),
  unlink: every('delete'),
  shred: every('delete', '-ns='),
  rmdir: every('write'),
  mkdir: every('write', '-m='),
  touch: every('write', '-dtr='),
  truncate: every('replace', '-sr= --size='),
  tee: { uses: (read) => [[hasFlag(read, '-a', '--append') ? 'write' : 'replace', read.operands]] },
  chmod: afterFirst('write'),
  chown: afterFirst('write'),
  chgrp: afterFirst('write'),
  cp: transfer('read'),
  rsync: transfer('read', true),
  install: transfer('read'),
  mv: transfer('move'),
  ln: transfer('mention'),
  sed: inPlace,
  perl: inPlace,
  uniq: { flags: '-fsw=', uses: ({ operands }) => [['replace', operands.slice(1)]] },
  tar: {
    flags: '-C= --directory=',
    uses: (read) => [
      [
        'write',
        /^-?\w*x/.test(read.flags[0]?.name ?? '') ||
        hasFlag(read, '-x') ||
        /^\w*x/.test(read.operands[0]?.text ?? '')
          ? valuesOf(read, '-C', '--directory')
          : [],
      ],
    ],
  },
  unzip: { flags: '-d=', uses: (read) => [['write', valuesOf(read, '-d')]] },
  curl: {
    flags: '-AbcdeFHmoTuwXx=',
    uses: (read) => [['replace', valuesOf(read, '-o').filter(({ text }) => text !== '-')]],
  },
  wget: {
    flags: '-OP=',
    uses: (read) => [
      ['replace', valuesOf(read, '-O').filter(({ text }) => text !== '-')],
      ['write', valuesOf(read, '-P')],
    ],
  },
  ...Object.fromEntries(
    ['wipefs', 'blkdiscard', 'fdisk', 'sfdisk', 'sgdisk', 'gdisk', 'parted', 'badblocks', 'cryptsetup'].map(
      (name) => [name, partitioner],
    ),
  ),
};

const OUTPUT_FLAG = /^(-o|--output|--out-?file|--output-document)$/;
const ATTACHED_OUTPUT = /^(?:of=|--output=|--out-?file=|--output-document=|-o(?=[/~.]))(.+)/s;

/** Reports the paths and hosts that a command which is not read-only names. */
export async function reportChanges(program: string, args: Word[], scope: Scope): Promise<void> {
  const changer = Object.hasOwn(CHANGERS, program) ? CHANGERS[program] : undefined;
  const read = readArguments(args, changer?.flags ?? '');

  for (const [use, words] of (await changer?.uses(read, scope)) ?? []) {
    const reach = use === 'read' || use === 'move' || use === 'delete' ? {} : undefined;
    for (const word of words) await touchPath(word, scope, { use, reach, isIncidental: true });
  }

  const printsVariables =
    program === 'printenv' ? args.map(({ text }) => text).filter((name) => isSecretVariable(name)) : [];
  for (const name of printsVariables) raise(scope, 'risky', phrase('reason.secretVariable', { name }));
  await reportMentions(args, scope);
}

/** Any argument may be a path or an address, also after `=` or `@`, and a few flags name an output. */
export async function reportMentions(args: Word[], scope: Scope): Promise<void> {
  for (const [index, word] of args.entries()) {
    const { text } = word;
    const output = OUTPUT_FLAG.test(args[index - 1]?.text ?? '') ? text : ATTACHED_OUTPUT.exec(text)?.[1];
    if (output && output !== '-')
      await touchPath({ ...word, text: output }, scope, { use: 'replace', isIncidental: true });

    const host = /^https?:\/\//i.test(text) && URL.canParse(text) ? hostOf(new URL(text)) : undefined;
    if (host) report(scope, { kind: 'host', target: host, isIncidental: true });

    const paths = new Set([text, text.replace(/^[^=@]*[=@]+/, ''), text.replace(/^-\w/, '')]);
    for (const path of paths)
      if (path !== '') await touchPath({ ...word, text: path }, scope, { use: 'mention' });
  }
}
