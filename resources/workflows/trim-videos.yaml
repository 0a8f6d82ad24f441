version: 1
title: Trim videos
description: Cuts the start and the end off every video in a folder with ffmpeg, and saves each beside its original as NAME.trimmed.EXT.
nodes:
  folder:
    type: input
    with:
      default: .
      description: The folder with the videos
    at: [0, 40]
  start:
    type: input
    with:
      kind: number
      default: 1
      description: Seconds to cut from the start
    at: [600, 380]
  end:
    type: input
    with:
      kind: number
      default: 1
      description: Seconds to cut from the end
    at: [600, 500]
  find:
    type: search
    label: Find the videos
    with:
      pattern: ./*.{mp4,m4v,mov,mkv,webm,avi}
    from:
      folder: folder.value
    at: [300, 0]
  choose:
    type: code
    label: Leave out trimmed ones
    with:
      code: |
        const taken = new Set(files.map((file) => file.toLowerCase()));
        const all = files
          .filter((file) => !/\.(trimmed|cairn-unfinished)\.\w+$/i.test(file))
          .map((video) => ({ video, target: video.replace(/\.\w+$/, '.trimmed$&') }));
        const isNew = ({ target }) => !taken.has(target.toLowerCase());
        return {
          videos: all.filter(isNew).map(({ video }) => video),
          notes: all.filter((each) => !isNew(each)).map(({ target }) => `${target} exists already`),
        };
      inputs: { files: list }
      outputs: { videos: list, notes: list }
    from:
      files: find.files
    at: [600, 0]
  each:
    type: loop
    label: Each video
    with:
      parallel: 2
    from:
      items: choose.videos
      result: cut.note
    at: [900, 120]
    size: [1680, 660]
    nodes:
      measure:
        type: program
        label: Measure it
        with:
          program: ffprobe
          # With `file:`, no name can pass for an option or an address.
          args: [-v, error, -show_entries, format=duration, -of, csv=p=0, 'file:{{video}}']
          mayFail: true
        from:
          video: each.item
        at: [130, 480]
      cut:
        type: code
        label: Work out the cut
        with:
          code: |
            if (start < 0 || end < 0) throw new Error('start and end cannot be negative');
            const length = Math.round((parseFloat(duration) - start - end) * 1000) / 1000;
            const target = video.replace(/\.\w+$/, '.trimmed$&');
            if (Number.isNaN(length)) return { length: 0, target, note: `${video} cannot be read as a video` };
            return { length, target, note: length > 0 ? `${target}: ${length} s` : `${video} is too short` };
          inputs: { video: text, duration: text, start: number, end: number }
          outputs: { length: number, target: text, note: text }
        from:
          video: each.item
          duration: measure.stdout
          start: start.value
          end: end.value
        at: [430, 340]
      enough:
        type: condition
        label: Anything left?
        with:
          test: greater
          other: 0
        from:
          value: cut.length
        at: [730, 460]
      trim:
        type: program
        label: Trim it
        with:
          program: ffmpeg
          # It gets its real name only once it is whole. `-y` replaces what a stopped attempt left.
          args:
            - -v
            - error
            - -y
            - -ss
            - '{{start}}'
            - -i
            - 'file:{{video}}'
            - -t
            - '{{length}}'
            - 'file:{{video.folder}}/{{video.stem}}.cairn-unfinished.{{video.ext}}'
          timeout: 3600
        from:
          start: start.value
          video: each.item
          length: enough.yes
        at: [1030, 240]
      finish:
        type: tool
        label: Give it its name
        tool: move_files
        with:
          moves:
            - from: '{{video.folder}}/{{video.stem}}.cairn-unfinished.{{video.ext}}'
              to: '{{target}}'
        from:
          video: each.item
          target: cut.target
          when: trim.ok
        at: [1330, 240]
  sum:
    type: code
    label: Sum up
    with:
      code: |
        return { text: [...results, ...notes].join('\n') || 'There are no videos in this folder.' };
      inputs: { results: list, notes: list }
      outputs: { text: text }
    from:
      results: each.results
      notes: choose.notes
    at: [2660, 0]
  report:
    type: output
    from:
      value: sum.text
    at: [2960, 0]
