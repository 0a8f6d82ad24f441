version: 1
title: Fix failing tests
description: Runs the tests and has the agent fix what fails, up to three times. It fails if the tests still do.
nodes:
  program:
    type: input
    with:
      default: npm
      description: The program that runs the tests
    at: [0, 240]
  arguments:
    type: input
    with:
      kind: list
      default: [test]
      description: Its arguments
    at: [0, 40]
  rounds:
    type: loop
    label: Up to three rounds
    with:
      times: 3
    from:
      result: test.ok
      until: test.ok
    at: [300, 0]
    size: [1380, 480]
    nodes:
      test:
        type: program
        label: Run the tests
        with:
          args: ['{{arguments}}']
          mayFail: true
        from:
          program: program.value
          arguments: arguments.value
        at: [130, 120]
      passed:
        type: condition
        label: Passed?
        from:
          value: test.ok
        at: [430, 340]
      failures:
        type: code
        label: The end of the output
        with:
          code: |
            return { text: `${stdout.slice(-15000)}\n${stderr.slice(-15000)}`.trim() };
          inputs: { stdout: text, stderr: text }
          outputs: { text: text }
        from:
          stdout: test.stdout
          stderr: test.stderr
          when: passed.no
        at: [730, 240]
      fix:
        type: agent
        label: Fix the failures
        with:
          prompt: |
            The tests of this project fail. Find the cause and fix it. Do not weaken, skip or delete
            a test. They are run again when you are done. This is how their output ends:

            {{failures}}
        from:
          failures: failures.text
        at: [1030, 240]
  green:
    type: condition
    label: Passed at last?
    from:
      value: rounds.last
    at: [1760, 120]
  recheck:
    type: program
    label: Test the third fix
    with:
      args: ['{{arguments}}']
    from:
      program: program.value
      arguments: arguments.value
      when: green.no
    at: [2060, 20]
  passing:
    type: output
    from:
      value: [green.yes, recheck.ok]
    at: [2360, 120]
