export { addServers, importServers, importableServers } from './add-servers';
export { Mcp } from './mcp';
export { fullNamesOf } from './names';
export { subjectOf } from './tools';
