# Long walls met at glancing angles, the ends of walls, and a dead end.
size: [4200, 3000]
start: { at: [450, 400], degrees: 90 }
walls:
  - path: [[900, 0], [900, 2100], [2100, 2100]]
  - path: [[3100, 3000], [3100, 1000], [1900, 1000]]
