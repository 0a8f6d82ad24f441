/** Models' windows and prices. */
export const catalogStrings = {
  'window.small': [
    '{model} has a context window of only {tokens} tokens on this server, and Cairn needs 16384 or more for most tasks. {detail}',
    '{model} 在此服务上的上下文窗口只有 {tokens} 个 token，而 Cairn 的大多数任务需要 16384 个以上。{detail}',
  ],
  'window.unloaded': [
    '{model} is not loaded yet, and may start with a context window that is too small. Cairn needs 16384 tokens or more for most tasks. {detail}',
    '{model} 尚未加载，启动后的上下文窗口可能太小。Cairn 的大多数任务需要 16384 个以上的 token。{detail}',
  ],
  'window.smallModel': [
    '{model} can read only {tokens} tokens at once, and Cairn needs 16384 or more for most tasks. Choose another model.',
    '{model} 一次只能读取 {tokens} 个 token，而 Cairn 的大多数任务需要 16384 个以上。请选择其他模型。',
  ],
  'window.how.ollama': [
    'Cairn cannot tell that the computer has the memory for more. Choose a smaller model, or open Settings in the Ollama app and move “Context length” to 16k or 32k. Without the app, start Ollama with OLLAMA_CONTEXT_LENGTH=32768.',
    'Cairn 无法确定该电脑的内存能否支持更大的窗口。请选择更小的模型，或在 Ollama 应用的设置中把“Context length”调到 16k 或 32k。如果没有该应用，请用 OLLAMA_CONTEXT_LENGTH=32768 启动 Ollama。',
  ],
  'window.how.lmStudio': [
    'In LM Studio, open My Models, click the gear beside the model, set “Context Length” to 32768, and load the model again.',
    '请在 LM Studio 中打开“My Models”，点击该模型旁的齿轮，把“Context Length”设为 32768，然后重新加载模型。',
  ],
  'window.how.llamaCpp': [
    'Start llama-server with -c 32768 -np 1.',
    '请用 -c 32768 -np 1 启动 llama-server。',
  ],
  'window.how.vllm': ['Start vLLM with --max-model-len 32768.', '请用 --max-model-len 32768 启动 vLLM。'],

  'model.noPrice': [
    'Cairn does not know what {model} costs, so it cannot keep to the spending limit and has not asked the model. Enter its price in the app, or under "models" in the config. A model that is free costs 0.',
    'Cairn 不知道 {model} 的价格，无法遵守花费上限，因此没有请求该模型。请在应用中输入价格，或在配置的“models”下设置。免费的模型请填 0。',
  ],
  'notice.skippedUnpriced': [
    '{model} is not used for summaries or memory, because the spending limit needs its price. Give it one under "models" in the config.',
    '花费上限需要 {model} 的价格，因此未用它生成摘要或记忆。请在配置的“models”下为它设置价格。',
  ],
  'price.ask': [
    'Cairn needs the price of {model} to keep to your spending limit. Copy it from your provider’s price list, in US dollars for a million tokens, or enter 0 for a free model.',
    'Cairn 需要知道 {model} 的价格才能遵守花费上限。请按服务商的价目表填写，单位为每百万 token 的美元数。如果模型免费，请填 0。',
  ],
  'price.input': ['Input', '输入'],
  'price.output': ['Output', '输出'],
  'price.cacheRead': ['Cached input (optional)', '缓存输入（可选）'],
  'price.saveAndContinue': ['Save and continue', '保存并继续'],
  'price.saveAndRun': ['Save and run', '保存并运行'],
  'price.saved': ['The price of {model} is saved.', '已保存 {model} 的价格。'],

  'catalog.refresh': ['Keep prices and context windows up to date', '自动更新价格和上下文窗口'],
  'catalog.refresh.hint': [
    'Once a day while you use a hosted model, Cairn downloads a public price list from GitHub and asks your provider for its models. GitHub gets no key and nothing from your conversations.',
    '使用云端模型时，Cairn 每天从 GitHub 下载一次公开的价目表，并向服务商查询模型列表。不会向 GitHub 发送密钥或任何对话内容。',
  ],
  'catalog.unreadable': [
    '{url} gave no price list that Cairn can read.',
    '{url} 没有返回 Cairn 能读取的价目表。',
  ],
} as const;
