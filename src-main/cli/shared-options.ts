import { Option } from 'commander';
import { MODES } from '../../core/config/schema';
import { oneOf, someText } from './option-values';
import { say } from './terminal';

/** Flags that several commands take, and that must read and parse alike in all of them. */

export function modeOption(): Option {
  return new Option('--mode <mode>', say('cli.help.mode', { modes: MODES.join(', ') })).argParser(
    oneOf('--mode', MODES),
  );
}

export function modelOption(): Option {
  return new Option('--model <name>', say('cli.help.model')).argParser(someText('--model'));
}

export function providerOption(): Option {
  return new Option('--provider <name>', say('cli.help.provider')).argParser(someText('--provider'));
}
