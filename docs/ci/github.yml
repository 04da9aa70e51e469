# .github/workflows/gui.yml. The image holds stillclick and the app: see the Dockerfile beside this file.
name: GUI tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: registry.example.com/gui-tests
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - run: >
          stillclick run tests --shard "$SHARD/${{ strategy.job-total }}" --workers 2 --retries 1 --global-timeout 30m
          --junit "shards/$SHARD/junit.xml" --report "shards/$SHARD/report"
      - run: cp .stillclick/store.db "shards/$SHARD"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
  merge:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: registry.example.com/gui-tests
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - run: stillclick merge shards/*/store.db
      - uses: actions/upload-artifact@v4
        with:
          name: history
          path: .stillclick/store.db
          include-hidden-files: true
