export const modelCheckStrings = {
  'modelCheck.heading': ['Check a model', '检查模型'],
  'modelCheck.hint': [
    'Sends three short requests, about 11,000 tokens in all, and none of your data. The provider charges for them as usual.',
    '发送三个简短请求，共约 11,000 个 token，不含你的任何数据。服务商会照常计费。',
  ],
  'modelCheck.model': ['Model to check', '要检查的模型'],
  'modelCheck.run': ['Check', '检查'],
  'modelCheck.running': ['Checking…', '正在检查…'],
  'modelCheck.title': ['{model} at {url}', '{model}（{url}）'],
  'cli.help.doctor.model': [
    'try the default model, or this one, with three short paid requests',
    '用三个简短的付费请求试用默认模型或指定的模型',
  ],

  'modelCheck.connection': ['Connection', '连接'],
  'modelCheck.streaming': ['Streaming', '流式输出'],
  'modelCheck.tools': ['Tools', '工具'],
  'modelCheck.images': ['Images', '图片'],
  'modelCheck.reasoning': ['Reasoning', '思考'],
  'modelCheck.caching': ['Caching', '缓存'],
  'modelCheck.window': ['Context window', '上下文窗口'],
  'modelCheck.cost': ['Cost of this check', '本次检查的费用'],

  'modelCheck.notTried': [
    'Not tried, since the tool’s result got no answer',
    '未检查，因为工具结果没有得到回答',
  ],
  'modelCheck.streams': [
    'Replies come in pieces, the first after {seconds} s',
    '回复分段到达，首段用时 {seconds} 秒',
  ],
  'modelCheck.comesWhole': [
    'Replies come whole, after {seconds} s. You will see nothing until each is finished.',
    '回复整段到达，用时 {seconds} 秒。每条回复写完之前你看不到内容。',
  ],
  'modelCheck.roundTrip': ['It called a tool and used the result', '它调用了工具并用上了结果'],
  'modelCheck.noCall': [
    'It did not call the tool, and said “{answer}”. Choose another model, or turn on tool calling in the server.',
    '它没有调用工具，而是回答“{answer}”。请换一个模型，或在服务端开启工具调用。',
  ],
  'modelCheck.resultFailed': [
    'It called the tool, but the request with the result failed',
    '它调用了工具，但带结果的请求失败了',
  ],
  'modelCheck.resultUnread': [
    'It called the tool, but did not use the result, and said “{answer}”. Check again, or choose another model.',
    '它调用了工具，但没有用上结果，而是回答“{answer}”。请再检查一次，或换一个模型。',
  ],
  'modelCheck.sawImage': ['It named the colours in a test image', '它说出了测试图片中的颜色'],
  'modelCheck.noImages': [
    'It takes no images, so it gets only their names',
    '它不支持图片，只会收到图片名称',
  ],
  'modelCheck.imageFailed': ['The request with an image failed', '带图片的请求失败了'],
  'modelCheck.imageUnseen': [
    'It took a test image, but did not name its colours, and said “{answer}”. Choose a model for images in Settings › Routing.',
    '它接收了测试图片，但没有说出其中的颜色，而是回答“{answer}”。请在“设置 › 路由”中选择处理图片的模型。',
  ],
  'modelCheck.replayed': [
    'Its reasoning was sent back with the tool’s result, and accepted',
    '它的思考内容随工具结果一同发回，并被接受',
  ],
  'modelCheck.reasoningWithheld': [
    'It reasons, but this provider does not take reasoning back',
    '它会思考，但此服务商不接受发回的思考内容',
  ],
  'modelCheck.noReasoning': [
    'It showed no reasoning, so there was none to send back',
    '它没有给出思考内容，因此无需发回',
  ],
  'modelCheck.cached': [
    'The second request read {read} of its {all} tokens from the cache',
    '第二个请求的 {all} 个 token 中有 {read} 个来自缓存',
  ],
  'modelCheck.uncached': [
    'The provider reported nothing read from its cache, so long sessions may cost more. Some caches fill slowly: check once more.',
    '服务商没有报告任何缓存读取，长会话可能更贵。有些缓存生效较慢，可再检查一次。',
  ],
  'modelCheck.noCounts': [
    'Unknown, since the provider reports no token counts',
    '未知，因为服务商不报告 token 数',
  ],
  'modelCheck.windowSize': [
    '{tokens} tokens, as stated and not tried in full',
    '{tokens} 个 token（标称值，未实测上限）',
  ],
  'modelCheck.smallWindow': [
    '{tokens} tokens, which is too few for most work. Raise the server’s context length, or choose another model.',
    '{tokens} 个 token，对多数任务来说太小。请调大服务的上下文长度，或换一个模型。',
  ],
  'modelCheck.noWindow': [
    'Unknown. Cairn learns it when a request is first too long.',
    '未知。请求第一次超长时，Cairn 会得知其大小。',
  ],
  'modelCheck.priced': [
    '{cost} for {count} {count|request|requests} of {tokens} tokens in all',
    '{cost}（{count} 个请求，共 {tokens} 个 token）',
  ],
  'modelCheck.unpriced': [
    '{count} {count|request|requests} of {tokens} tokens in all, at a price that Cairn does not know',
    '{count} 个请求，共 {tokens} 个 token；Cairn 不知道其价格',
  ],
} as const;
