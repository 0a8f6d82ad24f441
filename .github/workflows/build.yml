name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Tests on current Electron
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # .ci/run is written for Debian, and the tests of the sandbox make namespaces.
    container:
      image: node:20-bookworm
      options: --init --privileged --shm-size=1g
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Electron's installer needs Node 22. The tests stay on the container's Node 20.
      - name: Fetch Electron
        run: |
          npm ci --no-audit --no-fund
          micromamba create -y -q -p /opt/node22 -c conda-forge nodejs=22
          /opt/node22/bin/node node_modules/electron/install.js
          mv node_modules/electron/dist /opt/electron
      - run: bash .ci/run
        env:
          ELECTRON_OVERRIDE_DIST_PATH: /opt/electron
          CAIRN_THOROUGH: 1

  npm:
    name: Install with npm on Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: '20.19.0', npm: bundled }
          - { node: latest, npm: latest }
    env:
      CAIRN_REQUIRE_PROGRAMS: '1'
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - if: matrix.npm != 'bundled'
        run: npm install --global npm@${{ matrix.npm }}
      - run: npm ci --no-audit --no-fund
      - run: npm run build
      - run: npx vitest run test/scripts/npm-install test/scripts/start
      - run: npm run test:git-install

  start:
    name: First npm start on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025, ubuntu-24.04]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci --no-audit --no-fund
      - if: runner.os != 'Linux'
        run: npx playwright test -c test/smoke first-start
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb xdotool
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=1
          xvfb-run -a npx playwright test -c test/smoke first-start
      # The first start has built the app and fetched Electron. Unlike the packed app, it lets a test into its main process.
      - name: Dialogs and a refused notification
        run: npx playwright test each-system --workers=1
        env:
          CAIRN_REQUIRE_PROGRAMS: '1'
      - name: Electron's download through a proxy
        run: npx vitest run test/scripts/start-proxy --testTimeout=300000

  package:
    name: Package for ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: mac-arm64, runner: macos-15, targets: --mac dmg zip --arm64 }
          - { name: mac-x64, runner: macos-15-intel, targets: --mac dmg zip --x64 }
          - { name: windows-x64, runner: windows-2025, targets: --win nsis --x64 }
          - { name: linux-x64, runner: ubuntu-24.04, targets: --linux AppImage deb --x64 }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci --no-audit --no-fund
      - run: npm run build

      - name: Pack, and sign if there is a certificate
        env:
          # A pull request gets no certificate, and so no password either.
          CERTIFICATE: ${{ github.event_name != 'pull_request' && (runner.os == 'macOS' && secrets.MAC_CERTIFICATE || runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE) || '' }}
          PASSWORD: ${{ github.event_name != 'pull_request' && (runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD) || '' }}
          APPLE_ID: ${{ github.event_name != 'pull_request' && runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.event_name != 'pull_request' && runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          # Without it, electron-builder would leave out the ad hoc signature too.
          CSC_FOR_PULL_REQUEST: 'true'
          CAIRN_UPDATE_FEED: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download
          CAIRN_UPDATE_PAGE: ${{ github.server_url }}/${{ github.repository }}/releases/latest
        run: |
          # electron-builder takes an empty CSC_LINK for a path.
          if [[ -n "$CERTIFICATE" ]]; then export CSC_LINK="$CERTIFICATE" CSC_KEY_PASSWORD="$PASSWORD"; fi
          node scripts/package.js --installers ${{ matrix.targets }} \
            "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

      - name: Give one Mac a newer bash, and leave the other with 3.2
        if: runner.os == 'macOS'
        run: |
          if [[ "$RUNNER_ARCH" == ARM64 ]]; then
            brew install bash
            echo "CAIRN_EXPECTED_BASH=$(brew list --versions bash | grep -oE '[0-9]+' | head -1)" >>"$GITHUB_ENV"
          else
            brew uninstall --force --ignore-dependencies bash
            echo CAIRN_EXPECTED_BASH=3 >>"$GITHUB_ENV"
          fi

      - name: Install the dmg and try it
        if: runner.os == 'macOS'
        run: |
          hdiutil attach release/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Cairn.app" /Applications/Cairn.app
          codesign --verify --deep --strict /Applications/Cairn.app
          CAIRN_PACKED_APP=/Applications/Cairn.app/Contents/MacOS/Cairn npm run test:packed

      - name: Run the installer and try it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\Cairn"
          Start-Process (Get-Item release\Cairn-*.exe).FullName -ArgumentList '/S', "/D=$folder" -Wait
          $env:CAIRN_PACKED_APP = "$folder\Cairn.exe"
          npm run test:packed

      - name: Install the deb and try it, then the AppImage
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq xvfb libfuse2t64 ./release/*.deb
          # The test points the app at a feed of its own.
          sudo chown "$USER" /opt/Cairn/resources/app-update.yml
          CAIRN_PACKED_APP=/opt/Cairn/cairn-desktop xvfb-run -a npm run test:packed
          # An AppImage is compressed, so its fuses cannot be read and its feed cannot be changed.
          CAIRN_PACKED_APP="$(echo release/*.AppImage)" xvfb-run -a npm run test:packed -- --grep-invert 'fuses|feed'

      - uses: actions/upload-artifact@v4
        with:
          name: cairn-${{ matrix.name }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb
            release/*.zip
            release/latest*.yml

  # Installed apps see the release once a person has published the draft.
  release:
    name: Draft a release
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, npm, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A tag that differs from the version in package.json would be offered to nobody, or for ever.
          grep -Fx "version: ${GITHUB_REF_NAME#v}" latest.yml
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --repo "$GITHUB_REPOSITORY" --title "Cairn $GITHUB_REF_NAME" --notes ''
