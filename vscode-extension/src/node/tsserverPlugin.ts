// Runs inside tsserver, and adds a request that tells it of changed files without waiting for its watchers.
// It does what those watchers do, through internals. Where those are missing it throws, and the core takes the slower way.
import type ts from 'typescript';

interface Change {
  file: string;
  directory: boolean;
}

interface ConfigEntry {
  watchedDirectories?: Map<string, { watcher: unknown }>;
}

interface ServiceInternals {
  filenameToScriptInfo: Map<string, ts.server.ScriptInfo & { deferredDelete?: boolean }>;
  configFileExistenceInfoCache: Map<string, { config?: ConfigEntry }>;
  toPath(file: string): string;
  onSourceFileChanged(info: ts.server.ScriptInfo, kind: ts.FileWatcherEventKind): void;
  onWildCardDirectoryWatcherInvoke(directory: string, configFile: string, config: ConfigEntry, watcher: unknown, changed: string): void;
  sendProjectsUpdatedInBackgroundEvent(): void;
  forEachProject(visit: (project: ProjectInternals) => void): void;
}

interface ProjectInternals {
  markAsDirty(): void;
  getCachedDirectoryStructureHost(): { clearCache(): void } | undefined;
  resolutionCache?: {
    resolutionsWithFailedLookups: Set<{ failedLookupLocations?: string[] }>;
    onChangesAffectModuleResolution(): void;
  };
}

let registered = false;

function init({ typescript }: { typescript: typeof ts }): ts.server.PluginModule {
  return {
    create({ session, project: { projectService }, languageService }) {
      if (session && !registered) {
        registered = true;
        session.addProtocolHandler('_deskbridge/sync', (request) => {
          sync(typescript, projectService, (request.arguments as { changes: Change[] }).changes);
          return { response: true, responseRequired: true };
        });
      }
      return languageService;
    },
  };
}

export = init;

function sync({ FileWatcherEventKind, server }: typeof ts, projectService: ts.server.ProjectService, changes: Change[]): void {
  const service = projectService as unknown as ServiceInternals;
  if (!('onWildCardDirectoryWatcherInvoke' in projectService)) throw new Error('This version of TypeScript is not supported');
  const appeared: string[] = [];
  const isWithin = (file: string, directory: string) => file === directory || file.startsWith(`${directory}/`);

  for (const { file: nativeFile, directory } of changes) {
    const file = server.toNormalizedPath(nativeFile);
    const path = service.toPath(file);
    const known = service.filenameToScriptInfo.get(path);
    const isUsed = known && !known.deferredDelete && known.containingProjects.length > 0;
    const infos = directory ? [...service.filenameToScriptInfo.values()].filter((info) => isWithin(info.path, path)) : known ? [known] : [];
    for (const info of infos.filter((candidate) => !candidate.isScriptOpen())) {
      service.onSourceFileChanged(info, projectService.host.fileExists(info.fileName) ? FileWatcherEventKind.Changed : FileWatcherEventKind.Deleted);
    }
    // An open file may have come back from being deleted.
    if (isUsed && !known.isScriptOpen() && projectService.host.fileExists(file)) continue;
    appeared.push(path);
    for (const [configFile, { config }] of service.configFileExistenceInfoCache) {
      for (const [watched, { watcher }] of config?.watchedDirectories ?? []) {
        if (config && isWithin(path, service.toPath(watched))) service.onWildCardDirectoryWatcherInvoke(watched, configFile, config, watcher, file);
      }
    }
  }

  if (appeared.length > 0) service.forEachProject((project) => retryFailedImports(service, project, new Set(appeared)));
  // Has the editor check the person's tabs again.
  service.sendProjectsUpdatedInBackgroundEvent();
}

function retryFailedImports(service: ServiceInternals, project: ProjectInternals, appeared: Set<string>): void {
  const cache = project.resolutionCache;
  const hasAppeared = (path: string): boolean => appeared.has(path) || (path.includes('/') && hasAppeared(path.slice(0, path.lastIndexOf('/'))));
  for (const { failedLookupLocations = [] } of cache?.resolutionsWithFailedLookups ?? []) {
    if (!failedLookupLocations.some((location) => !location.includes('/node_modules/') && hasAppeared(service.toPath(location)))) continue;
    project.getCachedDirectoryStructureHost()?.clearCache();
    cache?.onChangesAffectModuleResolution();
    return project.markAsDirty();
  }
}
