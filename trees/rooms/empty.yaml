# Four walls and nothing else.
size: [3000, 2000]
start: { at: [700, 800], degrees: 15 }
