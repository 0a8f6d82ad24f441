version: 1
title: Review changes
description: Reviews every changed file of a git repository on its own, and merges the findings into one report.
nodes:
  base:
    type: input
    with:
      default: HEAD
      description: The commit or branch to compare with
    at: [0, 400]
  changed:
    type: program
    label: Changed files
    with:
      program: git
      args: [diff, --name-only, --relative, --diff-filter=d, -z, '{{base}}', '--']
    from:
      base: base.value
    at: [300, 220]
  added:
    type: program
    label: New files
    with:
      program: git
      args: [ls-files, --others, --exclude-standard, -z]
    at: [300, 40]
  list:
    type: code
    label: One list
    with:
      code: |
        return { files: (changed + added).split('\0').filter(Boolean).sort() };
      inputs: { changed: text, added: text }
      outputs: { files: list }
    from:
      changed: changed.stdout
      added: added.stdout
    at: [600, 40]
  each:
    type: loop
    label: Each file
    with:
      parallel: 4
    from:
      items: list.files
      result: review.findings
    at: [900, 120]
    size: [480, 320]
    nodes:
      review:
        type: agent
        label: Review the file
        with:
          agentType: explore
          prompt: |
            Review the changes to this file since {{base}}, or all of it if it is new: {{file}}
            Look for bugs, security holes and missing tests. Give each finding with its line,
            and no findings if nothing is wrong.
          outputs:
            findings: { type: array, items: { type: string } }
        from:
          base: base.value
          file: each.item
        at: [130, 160]
  gather:
    type: code
    label: Gather the findings
    with:
      code: |
        const lines = files.flatMap((file, index) => results[index].map((finding) => `- ${file}: ${finding}`));
        const allClear = files.length ? `Nothing found. Files reviewed: ${files.length}.` : 'No file has changed.';
        return { findings: lines.join('\n'), allClear };
      inputs: { files: list, results: list }
      outputs: { findings: text, allClear: text }
    from:
      files: list.files
      results: each.results
    at: [1460, 40]
  none:
    type: condition
    label: No findings?
    with:
      test: empty
    from:
      value: gather.findings
    at: [1760, 0]
  merge:
    type: agent
    label: Merge the findings
    with:
      agentType: explore
      prompt: |
        Merge these review findings into one report, the most serious first. Join those that have
        the same cause, and keep their files and lines.

        {{findings}}
    from:
      findings: none.no
    at: [2060, 20]
  report:
    type: output
    from:
      value: [merge.text, gather.allClear]
    at: [2360, 80]
