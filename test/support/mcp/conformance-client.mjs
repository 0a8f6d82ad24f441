// What the conformance suite starts for each scenario. It hands the scenario to the test, which drives a real engine.
import { connect } from 'node:net';

const [port, url] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;

connect(Number(port), '127.0.0.1')
  .on('data', (code) => (process.exitCode = Number(code)))
  .write(JSON.stringify({ scenario, url, context: JSON.parse(context) }));
