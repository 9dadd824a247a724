# Things that move, and do not give way.
size: [4200, 3000]
start: { at: [500, 500], degrees: 30 }
boxes:
  - { name: table, at: [2100, 1500], size: [900, 600] }
movers:
  - { name: cat, radius: 110, speed: 150, path: [[1100, 2400], [3400, 2400]] }
  - { name: ball, radius: 90, speed: 220, path: [[3400, 500], [3400, 1900], [2900, 700]] }
