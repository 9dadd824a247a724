# Round things, which slip between the cones of a robot's sonars.
size: [3600, 2600]
start: { at: [400, 1300], degrees: 5 }
posts:
  - { at: [900, 650], radius: 60 }
  - { at: [1000, 1900], radius: 90 }
  - { at: [1550, 1250], radius: 50 }
  - { at: [2000, 550], radius: 120 }
  - { at: [2100, 2000], radius: 60 }
  - { at: [2700, 1300], radius: 100 }
  - { at: [3000, 2050], radius: 50 }
  - { at: [2950, 550], radius: 70 }
