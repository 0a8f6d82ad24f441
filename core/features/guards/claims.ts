import { withoutFences } from '../../workspace/markdown-code';

/** A sentence in which the model says that it has done something to the user's computer. */
export interface Claim {
  /** A `change` could also be one to text that the reply itself shows. */
  kind: 'change' | 'run';
  files: string[];
}

/** A claim is a plain statement. Longer runs of text are data. */
const MAX_SENTENCE = 400;

const FILE =
  /(?<![\w.-])(?!(?:node|next|vue|nuxt|three|d3|express|react)\.js)[\w-]+(?:\.[\w-]+)*\.(?:[cm]?[jt]sx?|py|rs|go|java|kt|rb|php|c|h|cpp|cs|swift|sh|sql|html|s?css|vue|json|ya?ml|toml|ini|xml|md|txt|csv|log|lock|pdf|docx|xlsx|pptx|ipynb|png|jpg|zip)\b/gi;

const ADVERBS = '(?:(?:just|now|also|successfully|then|gone ahead and|went ahead and) )*';
const DID = `(?:^|[,;:—-] |\\band )I(?:['’]ve| have)? ${ADVERBS}`;
const CHANGED =
  '(?:created|wrote|written|saved|edited|updated|modified|changed|fixed|added|deleted|removed|renamed|moved|copied|replaced)';
const RAN = '(?:(?:re-?)?ran|executed|installed|committed|pushed|deployed)';
const DID_ZH = '(?:^|[，：]|我)(?:已经?|刚刚?)(?:成功|为你|为您|帮你|帮您)*(?:[把将在][^，。]{1,60}?)?';
const CHANGED_ZH = '(?:创建|新建|写入|保存|修改|更新|编辑|修复|添加|删除|移除|重命名|移动|复制|替换)';
const RAN_ZH = '(?:运行|执行|安装|提交|推送|部署|跑)';

/** Each needs an object too: "I've changed my mind" and "I ran the numbers" claim nothing. */
const FORMS: { kind: Claim['kind']; verb: RegExp; object: RegExp }[] = [
  {
    kind: 'run',
    verb: new RegExp(
      `${DID}(?:${RAN}|(?<=ve )run) (?!into|out|across|through)|${DID_ZH}${RAN_ZH}(?!过?的)|我${RAN_ZH}了`,
      'i',
    ),
    object:
      /`|\b(tests?|test suite|command|script|build|linter|packages?|dependencies|branch|changes|migrations?)\b|测试|命令|脚本|依赖|分支/i,
  },
  {
    kind: 'change',
    verb: new RegExp(
      `${DID}${CHANGED} |^successfully ${CHANGED} |(?<!(?:that|which) )\\b(?:has|have) been ${ADVERBS}${CHANGED}\\b(?! (?:by|since|in v))|${DID_ZH}${CHANGED_ZH}(?!过?的)|我${CHANGED_ZH}了|已经?(?:成功|被)*${CHANGED_ZH}(?:成功|完成|完毕|好)?了?[。！!]?$`,
      'i',
    ),
    object: /\b(files?|folders?|director(y|ies))\b|文件|目录/i,
  },
];

/** Questions, conditions, denials and looks back. */
const NOT_A_CLAIM =
  /[?？]$|\b(if|once|when|whether|after|before|until|unless|suppose|assum\w+|means?|says?|seems?|may|might|would|not|no|none|never|earlier|previous(ly)?|already|above|last (time|turn))\b|n['’]t\b|如果|假设|假如|是否|表示|说明|意味|可能|确保|确认|没有|并未|尚未|之前|此前|先前|刚才|上次|上一|前面/i;

export function claimsIn(reply: string): Claim[] {
  const prose = withoutFences(reply).replace(
    /^ *>.*|"[^"\n]{0,400}"|“[^”\n]{0,400}”|「[^」\n]{0,400}」/gm,
    (quote) =>
      // A quoted name is still a name, but quoted speech is somebody else's.
      /\s|[我已]/.test(quote) ? '' : quote,
  );

  return prose.split(/\n|(?<=[.!?]) +|(?<=[。！？])/).flatMap((line) => {
    const sentence = line
      .replace(/^[\s*#\d.)✅✓-]+/u, '')
      .replaceAll('**', '')
      .trim();
    if (sentence.length > MAX_SENTENCE || NOT_A_CLAIM.test(sentence)) return [];

    const files = sentence.match(FILE) ?? [];
    const form = FORMS.find(
      ({ verb, object }) => verb.test(sentence) && (files.length > 0 || object.test(sentence)),
    );
    return form ? [{ kind: form.kind, files }] : [];
  });
}
