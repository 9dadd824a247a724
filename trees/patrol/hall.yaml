size: [5000, 3600]
start: { at: [1200, 700], degrees: 0 }
battery: { percent: 40, seconds: 120 }
places:
  - { name: dock, at: [700, 700], radius: 200, charges: true }
  - { name: door, at: [4200, 800], radius: 200 }
  - { name: window, at: [4100, 2900], radius: 200 }
  - { name: safe, at: [900, 2800], radius: 200 }
posts:
  - { name: bin, at: [2600, 2830], radius: 170 }
