export { addServers, importServers, importableServers } from './add-servers';
export { fullNamesOf } from './names';
export { subjectOf } from './tools';
