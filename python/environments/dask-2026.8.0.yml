channels: [conda-forge, nodefaults]
dependencies: [python=3.12, distributed=2026.8.0]
