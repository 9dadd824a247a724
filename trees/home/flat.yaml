size: [8000, 5000]
start: { at: [700, 600], degrees: 0 }
walls:
  - path: [[5600, 0], [5600, 1300]]
  - path: [[5600, 2300], [5600, 5000]]
tape:
  - { curved: true, path: [[600, 600], [4000, 600], [4600, 1800], [7000, 1800], [7000, 4000]] }
places:
  - { name: kitchen, at: [7000, 3600], radius: 400 }
movers:
  - { name: child, radius: 160, speed: 400, path: [[3200, 4600], [3000, 1500], [700, 4400]] }
