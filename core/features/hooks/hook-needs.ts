import { basename } from 'node:path';
import { phrase } from '../../../resources/translations';
import { pluginScripts, type Script } from '../../agent/programs/plugin-scripts';
import { wordsIn } from '../../agent/programs/program';
import type { Environment } from '../../config/home';
import { isAmong, type Unhonoured } from '../../config/unhonoured';
import { fillPlaceholders } from '../../config/variables';
import { descendants, parseBash, type Syntax } from '../../permissions/shell/parser';
import { isPrivateVariable } from '../../workspace/child-environment';
import { findProgram } from '../../workspace/find-program';
import type { RunnableHook } from './hook-definitions';

const BUILTINS = `alias bg bind break builtin caller cd command compgen continue coproc declare dirs disown echo enable eval exec
  exit export false fg getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift
  shopt source test time times trap true type typeset ulimit umask unalias unset wait`;

/** What is inside these runs whenever they do. */
const UNCONDITIONAL = `program command pipeline redirected_statement command_substitution variable_assignment
  declaration_command string concatenation subshell compound_statement`;

/** After one of these, a name may be a function, or a program in a folder that we do not know. */
const CHANGES_NAMES = /\bPATH\+?=|(^|[;&|{]|\bthen)[ \t]*(source|\.|eval|alias) /m;

/** How shells, Python, JavaScript and Ruby read a variable. */
const READS_VARIABLE = /(?:\$\{?|\b(?:environ(?:\.get)?|getenv|env|ENV)[.[(]["']?)([A-Z][A-Z\d_]+)/g;

/** A line that is not indented, and stops its script if the variable is unset. */
const DEMANDS_VARIABLE =
  /^(?=\S)(?:[\w:]+[= ]"?\$\{([A-Z]\w+):?\?|\w+ *= *os\.environ\[["']([A-Z]\w+)["']\] *$)/gm;

/**
 * What a plugin's hook lacks, as far as its files show for certain. A program that only some branch runs, or that the script
 * looks for itself, is left for a run to show.
 */
export async function unmetNeeds(hook: RunnableHook, root: string, env: Environment): Promise<Unhonoured[]> {
  const { command, args, origin } = hook;
  const words = args ? [command, ...args].map((word) => fillPlaceholders(word, env)) : wordsIn(command, env);
  const scripts = await pluginScripts(words, root);
  const line = { path: origin.path, text: command, isNamed: true };

  const found = [line, ...scripts].map(async (script) => {
    const lacking = (key: Parameters<typeof phrase>[0]) => (name: string) => ({
      name,
      path: script.path,
      reason: phrase(key),
    });
    const code = script.text.replace(/^[ \t]*(#|\/\/).*/gm, '');
    const keys = [...code.matchAll(READS_VARIABLE)].map(([, name = '']) => name).filter(isPrivateVariable);
    const programs = await (script === line ? programsIn(command) : programsOf(script, words[0]));

    return [
      ...(await notInstalled(programs, env)).map(lacking('lost.noProgram')),
      // One key may stand in for another, so the first speaks for all.
      ...keys.slice(0, 1).map(lacking('lost.withheldKey')),
      ...demandedIn(code)
        .filter((name) => !env[name] && !isPrivateVariable(name))
        .map(lacking('lost.unsetVariable')),
    ];
  });
  return (await Promise.all(found)).flat();
}

/** Git Bash has programs of its own, in folders that are not on Windows' PATH. */
async function notInstalled(names: string[], env: Environment): Promise<string[]> {
  if (process.platform === 'win32') return [];

  const missing = [...new Set(names)].map(async (name) => ((await findProgram(name, env)) ? [] : [name]));
  return (await Promise.all(missing)).flat();
}

/** The first line chooses the interpreter only of a script that is started by itself. */
async function programsOf({ path, text, isNamed }: Script, started: string | undefined): Promise<string[]> {
  const [, first = '', second] = /^#! ?(\S+)(?: +(?:-S +)?([\w.-]+))?/.exec(text) ?? [];
  const viaEnv = basename(first) === 'env' ? second : undefined;
  const isShell = /^(ba)?sh$/.test(viaEnv ?? basename(first)) || (!first && path.endsWith('.sh'));

  return [
    ...(viaEnv && path === started ? [viaEnv] : []),
    ...(isShell && isNamed ? await programsIn(text) : []),
  ];
}

async function programsIn(text: string): Promise<string[]> {
  const tree = await parseBash(text);
  const nodes = descendants(tree);
  if (CHANGES_NAMES.test(text) || nodes.some(({ type }) => type === 'ERROR')) return [];

  const nameOf = ({ children }: Syntax): string => children.find(({ field }) => field === 'name')?.text ?? '';
  const always = (node: Syntax): Syntax[] =>
    isAmong(UNCONDITIONAL, node.type) ? [node, ...node.children.flatMap(always)] : [];
  const looksFor = (node: Syntax): boolean => isAmong('command which type hash', nameOf(node));
  const handled = new Set([
    ...nodes.filter(({ type }) => type === 'function_definition').map(nameOf),
    ...nodes.filter(looksFor).flatMap((node) => wordsIn(node.text, {})),
  ]);

  return always(tree)
    .filter(({ type }) => type === 'command')
    .map(nameOf)
    .filter((name) => /^\w[\w.-]*$/.test(name) && !isAmong(BUILTINS, name) && !handled.has(name));
}

/** One that the script has mentioned before may have been set there, or checked. */
function demandedIn(code: string): string[] {
  return [...code.matchAll(DEMANDS_VARIABLE)].flatMap(({ 1: ofShell, 2: ofPython = '', index }) => {
    const name = ofShell ?? ofPython;
    const isKnown = name.endsWith('_ENV_FILE') || /^[ \t]*(source|\.) |dotenv/m.test(code);
    return isKnown || code.indexOf(name) < index ? [] : [name];
  });
}
