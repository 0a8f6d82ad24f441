import type { Phrase } from '../../resources/translations';
import type { Layer } from './config-file';
import {
  foreignFilesOf,
  readForeignFiles,
  sectionsOf,
  type Declaration,
  type Extensions,
  type Owner,
} from './declarations';
import type { AgentHomes } from './home';
import { findPlugins, settlePlugins } from './plugins/find-plugins';
import type { FoundPlugin } from './plugins/read-plugin';

export interface ProjectExtensions {
  declarations: Declaration[];
  plugins: FoundPlugin[];
}

export interface FoundExtensions {
  /** All that the project defines, for the user to trust. */
  toTrust: Layer[];
  /** The same, each with the file that it comes from. */
  ofProject: ProjectExtensions;
  /** What they come to, once it is known what is turned off and whether the folder is trusted. */
  settle(
    disabled: string[],
    isWaiting: boolean,
  ): Omit<Extensions, 'isTrusted' | 'agentFiles'> & { warnings: Phrase[] };
}

/** Gathers the plugins and other agents' definitions, and ranks them with `ours`, which are those of our config files. */
export async function findExtensions(
  { home, homes, folder }: { home: string; homes: AgentHomes; folder: string | null },
  ours: Declaration[],
): Promise<FoundExtensions> {
  const [foreign, plugins] = await Promise.all([
    readForeignFiles(foreignFilesOf(homes, folder)),
    findPlugins(home, homes.claude, folder),
  ]);
  const of = (wanted: Owner): Declaration[] =>
    [...foreign.declarations, ...ours].filter(({ owner }) => owner === wanted);
  const broken = [...foreign.broken, ...plugins.broken];

  const ofProject = {
    declarations: of('project'),
    plugins: plugins.found.filter(({ owner }) => owner === 'project'),
  };

  return {
    ofProject,
    toTrust: [
      ...ofProject.declarations.map(sectionsOf),
      ...ofProject.plugins.map(({ name, digest = '' }) => ({ plugins: { [name]: digest } })),
    ],

    settle(disabled, isWaiting) {
      const settled = settlePlugins(plugins.found, disabled, isWaiting);
      const ranked = [...settled.declarations, ...of('user'), ...of('project')];
      return {
        declarations: ranked.map((each) => ({ ...each, isWaiting: isWaiting && each.owner === 'project' })),
        plugins: settled.plugins,
        broken,
        warnings: [...broken.map(({ message }) => message), ...settled.warnings],
      };
    },
  };
}
