# The same loop of tape as in `track`, with goals.
size: [3200, 2200]
start: { at: [1400, 400], degrees: 0 }
tape:
  - loop: true
    curved: true
    path:
      [[400, 400], [2800, 400], [2800, 1800], [2000, 1800], [1600, 900], [1200, 1800], [400, 1800]]
goals:
  laps: 1
  onLine: 30
