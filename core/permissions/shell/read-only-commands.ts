import { hasFlag } from './arguments';
import type { Usage, UsageTable } from './read-only';
import { grepReach, isHarmlessAwk, isHarmlessJq, isHarmlessSed, ripgrepReach } from './read-only-scripts';
import { isSecretVariable } from '../../config/secret-variables';

/**
 * Commands that only read, each with every flag that keeps it so (`arguments.ts` has the notation).
 * Git's are in `read-only-git.ts`, and `find` and the shell's own commands have files of their own.
 */

const files = (flags = '', more: Partial<Usage> = {}): Usage => ({ flags, operands: 'files', ...more });
const names = (flags = '', more: Partial<Usage> = {}): Usage => ({ flags, operands: 'names', ...more });
const text = (flags = '', more: Partial<Usage> = {}): Usage => ({ flags, operands: 'text', ...more });
const bare = (flags = ''): Usage => ({ flags, operands: 'none' });

const matching = (flags: string, operand: RegExp): Usage =>
  text(flags, {
    accepts: ({ operands }) => operands.every((word) => word.isKnown && operand.test(word.text)),
  });

function each(list: string, usage: Usage, suffix = ''): UsageTable {
  const programs = list.trim().split(/\s+/);
  return Object.fromEntries(programs.map((program) => [program + suffix, usage]));
}

const GREP = files(
  `-EFGPiwxvcLloqsbHhnTZzaIrRU -0-9 -emABC= -f< --regexp= --file< --max-count= --after-context= --before-context=
   --context= --include= --exclude= --exclude-dir= --color? --colour? --binary-files= --extended-regexp --fixed-strings
   --perl-regexp --ignore-case --word-regexp --line-regexp --invert-match --count --files-with-matches --only-matching
   --files-without-match --quiet --no-messages --with-filename --no-filename --line-number --recursive --null --text
   --dereference-recursive --line-buffered`,
  { scriptUnless: ['-e', '-f', '--regexp', '--file'], reach: grepReach },
);

const RIPGREP_FLAGS = `-FPUiSswxvcloqbHInNpu0a. -emABCgtTMdr= -f< --regexp= --file< --glob= --iglob= --type= --type-not=
  --max-count= --max-depth= --max-columns= --max-filesize= --after-context= --before-context= --context= --color= --sort=
  --replace= --fixed-strings --pcre2 --multiline --multiline-dotall --ignore-case --smart-case --case-sensitive
  --word-regexp --invert-match --count --count-matches --files-with-matches --files-without-match --only-matching --quiet
  --line-number --no-line-number --column --heading --no-heading --with-filename --no-filename --hidden --no-ignore
  --json --stats --trim --vimgrep --null --text --no-messages`;

const PACKAGES = text('-agl --all --json --global --depth= --omit= --parseable');

/** With a colon in its name, an archive is on another machine. */
const ARCHIVE = files('', { maxOperands: 1, accepts: ({ operands }) => !operands[0]?.text.includes(':') });

const CHECKSUM = files('-btz --tag --binary');

export const READ_ONLY_COMMANDS: UsageTable = {
  // The content of files
  cat: files('-AbeEnstTuv --number --number-nonblank --show-all --show-ends --squeeze-blank'),
  head: files('-qvz -0-9 -nc= --lines= --bytes= --quiet --verbose'),
  tail: files('-qvzfFr -0-9 -nc= --lines= --bytes= --quiet --verbose --follow?'),
  tac: files('-br -s='),
  nl: files('-p -bdfhilnsvw='),
  rev: files(),
  wc: files('-clmwL --lines --words --bytes --chars --max-line-length'),
  cut: files('-nsz -bcdf= --delimiter= --fields= --characters= --complement --output-delimiter='),
  paste: files('-sz -d= --serial --delimiters='),
  join: files('-i -aejotv12='),
  comm: files('-123 --total'),
  column: files('-txn -sco='),
  fold: files('-bs -w='),
  fmt: files('-cstu -wp='),
  pr: files('-dmnt -hlw='),
  expand: files('-i -t='),
  unexpand: files('-a -t='),
  sort: files(
    '-bdfghiMnRrVcCsuzm -kt= --key= --field-separator= --numeric-sort --human-numeric-sort --reverse --unique --ignore-case --version-sort --stable',
  ),
  uniq: files('-cdDiuz -fsw= --count --repeated --unique --ignore-case', { maxOperands: 1 }),
  shuf: files('-rz -n='),
  tsort: files('', { maxOperands: 1 }),
  od: files('-abcdfilosvx -AjNt= -w?'),
  hexdump: files('-bcCdovx -ns='),
  xxd: files('-abeipu -cgls=', { maxOperands: 1 }),
  strings: files('-af -0-9 -nte=', {
    accepts: ({ operands }) => operands.every((word) => !word.text.startsWith('@')),
  }),
  file: files('-bikLhN --mime --mime-type --mime-encoding --brief'),
  iconv: files('-cs -ft='),
  cmp: files('-bls -in= --silent'),
  diff: files(
    '-abBcdiNpqrstTuwyZ -UCWxI= --unified? --brief --recursive --new-file --side-by-side --color? --exclude= --ignore-all-space --ignore-space-change --strip-trailing-cr --suppress-common-lines',
    { reach: () => ({ followsLinks: true }) },
  ),
  diff3: files('-aAm'),
  ...each('base64 base32', files('-dD -w= --decode', { maxOperands: 1 })),
  ...each('md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum', CHECKSUM),
  shasum: files('-bt -a='),
  md5: files('-qr'),
  ...each('zcat bzcat xzcat', files()),
  zipinfo: files('-12lms'),
  'unzip -l': files('', { maxOperands: 1 }),
  'tar -tf': ARCHIVE,
  'tar -tzf': ARCHIVE,
  'tar -tvf': ARCHIVE,

  // Searching and filtering
  ...each('grep egrep fgrep', GREP),
  rg: files(RIPGREP_FLAGS, { scriptUnless: ['-e', '-f', '--regexp', '--file'], reach: ripgrepReach }),
  'rg --type-list': bare(),
  'rg --files': names(RIPGREP_FLAGS),
  ...each(
    'fd fdfind',
    names('-HIsiFgap0u -dteES= --hidden --no-ignore --glob --type= --extension= --max-depth= --exclude=', {
      scriptUnless: [],
    }),
  ),
  sed: files('-nErsuz -e= --quiet --silent --regexp-extended --expression=', {
    scriptUnless: ['-e', '--expression'],
    accepts: isHarmlessSed,
  }),
  ...each('awk gawk mawk', files('-Fv=', { scriptUnless: [], accepts: isHarmlessAwk })),
  jq: files(
    '-rjacnsSRCMe --raw-output --compact-output --slurp --null-input --sort-keys --exit-status --tab --indent=',
    { scriptUnless: [], accepts: isHarmlessJq },
  ),
  tr: text('-cCdst'),

  // Names and sizes
  ...each(
    'ls dir',
    names(
      '-aAbBcCdfFgGhiklmnopqQrRsStuUvxX1@ -I= --all --almost-all --human-readable --reverse --recursive --directory --classify --color? --sort= --time-style= --full-time --group-directories-first --ignore=',
    ),
  ),
  tree: names(
    '-adfiphsugDFCnJrtv -LIP= --dirsfirst --gitignore --prune --noreport --du --charset= --filelimit=',
  ),
  du: names(
    '-abchkmsSx -dt= --all --summarize --human-readable --total --apparent-size --max-depth= --exclude=',
  ),
  stat: names('-Ltx -cf= --format= --printf= --terse'),
  df: names('-ahHiklmPT --human-readable --total'),
  realpath: names('-emsqP --relative-to='),
  readlink: names('-efmn'),
  ...each('getfacl lsattr', names('-ad')),
  basename: text('-az -s='),
  dirname: text('-z'),

  // The machine
  ...each('true false : whoami logname arch nproc tty sw_vers lscpu vm_stat users locale', bare()),
  ...each('sleep seq exit break continue factor cal getconf', matching('-w -s=', /^[\w.+-]+$/)),
  ...each('id groups', text('-gGnru')),
  ...each('which type whereis', text('-aptP')),
  'command -v': text(),
  'command -V': text(),
  printenv: text('', {
    accepts: ({ operands }) =>
      operands.length > 0 && operands.every((word) => word.isKnown && !isSecretVariable(word.text)),
  }),
  date: matching('-uR -I? -d= --utc --iso-8601? --rfc-3339= --date=', /^\+/),
  uname: bare('-amnoprsvi --all'),
  hostname: bare('-sI'),
  uptime: bare('-ps'),
  who: bare('-abH'),
  free: bare('-bkmghtw'),
  lsblk: bare('-abfl'),
  lsb_release: bare('-acdirs'),
  // In BSD syntax, `e` prints each process's environment.
  ps: text('-aAefFlHwx -opuUC= --sort= --forest --no-headers', {
    accepts: (read) =>
      read.operands.every((word) => word.isKnown && /^[auxwf]+$/.test(word.text)) &&
      !(hasFlag(read, '-e') && (read.operands.length > 0 || hasFlag(read, '-x'))),
  }),
  pgrep: text('-acfilnox -uP='),
  pidof: text('-s'),
  lsof: matching('-nPt -is? -p=', /^(tcp|udp)?:\d+$/i),
  ss: bare('-altunpx46H'),
  netstat: bare('-altunpr'),

  // What is installed. Yarn, pnpm and the wrappers of Gradle and Maven are missing, because a project chooses what they run.
  ...each(
    `node npm npx deno bun python python3 pip pip3 uv ruby gem perl php java javac rustc cargo rustup gcc g++ cc clang clang++
     make cmake ninja tsc docker podman helm terraform gh curl wget jq rg grep sed awk bash zsh sqlite3 psql mysql redis-cli
     swift dotnet ffmpeg pandoc tar`,
    bare(),
    ' --version',
  ),
  ...each('node npm ruby php perl', bare(), ' -v'),
  ...each('python python3 rustc cargo', bare(), ' -V'),
  ...each('java javac', bare(), ' -version'),
  ...each('go openssl docker', bare(), ' version'),
  'npm ls': PACKAGES,
  'npm list': PACKAGES,
  'npm explain': text('--json'),
  'npm root': bare('-g'),
  'npm prefix': bare('-g'),
  'npm pkg get': text(),
  ...each('pip pip3', bare('--format= --local --user'), ' list'),
  ...each('pip pip3', text('-f'), ' show'),
  ...each('brew gem', bare('--versions'), ' list'),
  'dpkg -l': text(),
  ...each('docker podman', bare('-aqsl --all --quiet --no-trunc --filter= --format='), ' ps'),
  ...each('docker podman', bare('-aq --all --quiet --filter= --format='), ' images'),
};
