export { LanguageServers } from './language-servers';
