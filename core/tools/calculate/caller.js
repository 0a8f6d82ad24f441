// Runs in the sandbox, and calls the model's code. It returns a line of JSON with what was logged, and then the result.
// oxlint-disable-next-line no-unused-expressions -- the sandbox evaluates this file for its value
(run, input) => {
  const MAX_LOGGED = 20_000;

  const rowsOf = ({ columns, rows }) => {
    // A misspelt column would otherwise count as nothing, with no sign of it.
    const strict = new Proxy(Object.prototype, {
      get(target, key) {
        if (typeof key === 'symbol' || key === 'toJSON' || key in target) return target[key];
        throw new Error(`There is no column ${JSON.stringify(key)}`);
      },
    });

    return rows.map((values, index) => {
      const row = Object.create(strict);
      for (let at = 0; at < columns.length; at++) row[columns[at]] = values[at];
      rows[index] = null;
      return row;
    });
  };

  const plain = (key, value) => {
    if (typeof value === 'number' && !Number.isInteger(value)) {
      // JSON would turn it into null.
      if (!Number.isFinite(value)) throw new Error(`The result holds ${value}${key && ` under "${key}"`}`);
      return Number(value.toPrecision(15));
    }
    if (typeof value === 'bigint') return String(value);
    if (value instanceof Promise) throw new Error('The code cannot wait. Return a value, not a promise');
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : value;
  };

  // Neumaier's sum. Plain addition of many amounts ends in digits such as .9999988.
  const sum = (values) => {
    let [total, lost] = [0, 0];
    for (const given of values) {
      const value = given ?? 0;
      if (typeof value !== 'number')
        throw new Error(`Math.sum takes numbers, and got ${JSON.stringify(value)}`);
      const next = total + value;
      lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
      total = next;
    }
    return total + lost;
  };

  let logged = '';
  const log = (...values) => {
    if (logged.length > MAX_LOGGED) return;
    logged += `${values.map((value) => (typeof value === 'object' ? JSON.stringify(value, plain) : String(value))).join(' ')}\n`;
    if (logged.length > MAX_LOGGED)
      logged = `${logged.slice(0, MAX_LOGGED)}\n[The rest of the log is left out.]\n`;
  };
  globalThis.console = { log, info: log, warn: log, error: log, table: log };
  Object.assign(Math, { sum });
  globalThis.tables = input.tables.map(rowsOf);
  globalThis.texts = input.texts;

  const result = JSON.stringify(run(), plain) ?? '';
  return `${JSON.stringify(logged)}\n${result}`;
};
