# A sumo ring of 154 cm, far from any wall, with a rival that does not fight back.
size: [4000, 4000]
start: { at: [1650, 2000], degrees: 90 }
rings:
  - { name: ring, at: [2000, 2000], radius: 770, width: 50 }
pucks:
  - { name: rival, at: [2250, 2000], radius: 90 }
goals:
  push: { puck: rival, outOf: ring }
  stayIn: ring
  within: 30
