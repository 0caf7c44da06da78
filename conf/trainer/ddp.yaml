defaults:
  - gpu

devices: 2
