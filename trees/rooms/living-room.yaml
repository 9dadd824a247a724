# Furniture: flat sides, sharp corners and round feet.
size: [4200, 3000]
start: { at: [1200, 800], degrees: 5 }
boxes:
  - { name: sofa, at: [2000, 2600], size: [1800, 800] }
  - { name: shelves, at: [2100, 160], size: [1400, 320] }
  - { name: armchair, at: [3750, 700], size: [650, 650], degrees: 30 }
posts:
  - { name: pouffe, at: [2200, 1350], radius: 220 }
  - { name: plant, at: [3900, 2700], radius: 170 }
  - { name: lamp, at: [350, 2650], radius: 130 }
