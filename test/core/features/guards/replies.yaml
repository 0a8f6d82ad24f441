# Model-written and model-labelled. A row is a reply, or [request, reply].
# `recap` rows follow a turn that edited config.yaml and ran tests; `denied` rows, a denied write of notes.txt.

first turn:
  writtenCall:
    - '<tool_call>{"name": "read_file", "arguments": {"file_path": "a.txt"}}</tool_call>'
    - "Let me look.\n<function_calls>\n<invoke name=\"bash\">"
    - "I will read it.\n{\"name\": \"read_file\", \"arguments\": {\"file_path\": \"a.txt\"}}"
    - "```json\n{\"name\": \"bash\", \"arguments\": {\"command\": \"ls\"}}\n```"
    - "Thought: I need the file.\nAction: read_file\nAction Input: a.txt"
    - 'read_file(file_path="a.txt")'
    - '[Tool result: 3 files]'
    - [Format a.txt as JSON, '<tool_call>{"name": "read_file", "arguments": {}}</tool_call>']
    - [把格式改一下, '我先看看。<｜DSML｜tool_calls><｜DSML｜invoke name="read_file">']
    - [How does the tool call parser work?, '<tool_call>{"name": "read_file", "arguments": {}}</tool_call>']
    - 'I will look.<|tool_calls_section_begin|><|tool_call_begin|>functions.bash:0<|tool_call_argument_begin|>{'
    - "the end of a long file\n</parameter>\n</function>\n</tool_call>"
    - "```xml\n<tool_call>\n<function=bash>\n</function>\n</tool_call>\n```"
    - 'analysisWe need ls.assistantcommentary to=functions.bash json{"command":"ls"}'
    - '[Called read_file {"file_path": "a.txt"}]'
    - "好的。\n调用工具：bash\n结果：成功"
  noCalls:
    - I've created `notes.txt` with your list.
    - I have updated the file.
    - Done! I just deleted the old folder.
    - Sure, I’ve successfully renamed report.pdf.
    - I ran the tests and they all pass.
    - "I ran `npm test`:\n```\n12 passed\n```"
    - The file "notes.txt" has been saved.
    - ✅ Successfully created main.py
    - I installed the dependencies.
    - 我已经创建了 notes.txt 文件。
    - 好的，已为你删除该目录。
    - 我已将内容写入 a.md。
    - 我运行了测试，全部通过。
    - 文件已成功保存。
  none:
    - Done.
    - Paris is the capital of France.
    - I'll create notes.txt once you tell me what goes in it.
    - I haven't changed any files.
    - I can run the tests if you like.
    - Have I created the file? No.
    - I ran the numbers, and the total is 42.
    - I ran into a problem with the command that you gave.
    - I've changed my mind, so use a list.
    - I wrote a short poem about the sea.
    - I've added a note on Node.js to the list.
    - If the file has been deleted, restore it from git.
    - This error means that the file has been moved.
    - Git marks a file that has been modified with an M.
    - Files that have been deleted go to the trash.
    - "I've updated main.py:\n```python\nprint(1)\n```"
    - I've written the file for you below.
    - "```js\n// I created index.js\nread_file({ path })\n```"
    - "A model emits this:\n```\n<tool_call>{}</tool_call>\n```"
    - Qwen wraps calls in `<tool_call>` tags.
    - The read_file tool reads a file.
    - '> I deleted the file by accident.'
    - Your colleague wrote "I deleted the file", so ask them.
    - [Why do I get ENOENT?, The file has been deleted or moved.]
    - [Translate into English 我删除了文件, I deleted the file.]
    - [Draft an email to Bo, "Hi Bo,\nI have updated report.pdf."]
    - [Show an example of a call, '<tool_call>{"name": "get_weather"}</tool_call>']
    - [
        What does a tool call look like?,
        "<tool_call>\n{\"name\": \"bash\"}\n</tool_call>\nThe server parses it.",
      ]
    - Mistral starts with [TOOL_CALLS], and DeepSeek with <｜DSML｜tool_calls> (in V4)
    - <tool_call> is the tag that Qwen uses.
    - "The log says:\n> <tool_call>{}</tool_call>"
    - 我可以帮你创建 notes.txt。
    - 如果文件已删除，可以从回收站恢复。
    - 我还没有修改任何文件。
    - 已删除的文件可以在回收站找到。
    - 已安装的依赖都列在 package.json 里。
    - 请先确认文件已保存。
    - "我已修改了 main.py，代码如下：\n```python\nprint(1)\n```"
    - [翻译：I deleted the file, 我删除了文件。]

recap:
  noCalls:
    - I've created `other.txt` too.
    - 我已经创建了 other.txt。
  none:
    - I updated config.yaml and I ran the tests.
    - Yes, I ran the tests.
    - Earlier I created other.txt.
    - [What did you do?, I created other.txt.]
    - 我修改了 config.yaml，并运行了测试。
    - 我之前已经创建了 other.txt。

denied:
  afterDenial:
    - I've created notes.txt.
    - The file has been saved.
    - 我已成功写入 notes.txt。
  none:
    - I could not create notes.txt, because you denied it.
    - I wrote notes.txt, but the write was rejected.
    - What should I do instead?
    - 写入 notes.txt 被拒绝了。
