#!/usr/bin/env node
import { homeOf } from '../../core/config/home';
import { reuseCompiledCode } from '../code-cache';

reuseCompiledCode(__dirname, homeOf(process.env), 'cli');
void import('./main').then(({ main }) => main(process.argv.slice(2)));
